"""`add`: documents go to workers in shards, and one writer commits each shard in one transaction."""

import json
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path

import loky
from xxhash import xxh3_128_hexdigest

from seedset.errors import log
from seedset.lists.segments import Segment, analyse
from seedset.progress import progress
from seedset.readers.documents import Document, read_documents
from seedset.readers.files import Unreadable, storable
from seedset.results import one_line
from seedset.store import documents
from seedset.store.database import Database
from seedset.store.documents import Entry

SHARD_CHARACTERS = 1_500_000
_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Added:
    """How many documents `add` found new, edited, as before and gone, and how many places it skipped, by reason."""

    new: int
    replaced: int
    unchanged: int
    removed: int
    skipped: dict[str, int]


@dataclass
class _Shard:
    texts: dict[str, str] = field(default_factory=dict)  # by hash; only those that the workspace lacks
    entries: list[Entry] = field(default_factory=list)
    characters: int = 0


def analyse_shard(texts: dict[str, str]) -> tuple[bytes, list[str]]:
    """A pure function of a shard's texts: its segment, and each text's fingerprint."""
    return analyse(texts).to_bytes(), [_hash(one_line(text)) for text in texts.values()]


def add(db: Database, files: list[Path], workers: int | None = None) -> Added:
    with progress("Reading", len(files)) as advance:
        reading = _Reading(db)
        for shard, (arrays, fingerprints) in _analysed(reading.shards(files, advance), workers or loky.cpu_count()):
            with db.transaction():
                _write(db, shard, arrays, fingerprints)
    with db.transaction():
        documents.delete(db, gone := reading.gone())
        for origin, problems in reading.problems.items():
            documents.put_skipped(db, origin, [(storable(problem.place), problem.reason) for problem in problems])
        drop_unheld(db)
    problems = list(chain.from_iterable(reading.problems.values()))
    for problem in problems[:_PROBLEMS_SHOWN]:
        log.warning("Skipped %s", problem)
    if reading.renamed:
        message = "%d documents have an id that another text has too. All were kept: the second %r, for one, as %r."
        log.warning(message, len(reading.renamed), *reading.renamed[0])
    counts = reading.counts
    reasons = dict(Counter(problem.reason for problem in problems).most_common())
    return Added(counts["new"], counts["replaced"], counts["unchanged"], len(gone), reasons)


def drop_unheld(db: Database) -> None:
    """Forget the texts that no document holds any more, with all that was found in them."""
    for segment in documents.stale_segments(db):
        held = documents.drop_unheld_sources(db, segment)
        rest = Segment.from_bytes(documents.get_segment(db, segment)).only(held).to_bytes() if held else None
        documents.replace_segment(db, segment, rest)


class _Reading:
    """One pass over the files, which sorts their documents into new, edited and unchanged."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.counts: Counter[str] = Counter()
        self.problems: dict[str, list[Unreadable]] = {}  # by origin
        self.renamed: list[tuple[str, str]] = []
        self._seen: dict[str, str] = {}  # the hash of each document, by name
        self._queued: set[str] = set()

    def shards(self, files: list[Path], advance: Callable[[float], None]) -> Iterator[_Shard]:
        shard = _Shard()
        for path in files:
            origin = storable(str(path.resolve()))
            problems = self.problems[origin] = []
            for item in read_documents(path):
                if isinstance(item, Unreadable):
                    problems.append(item)
                else:
                    self._place(item, origin, shard)
                if shard.characters >= SHARD_CHARACTERS:
                    yield shard
                    shard = _Shard()
            advance(1)
        yield shard

    def _place(self, document: Document, origin: str, shard: _Shard) -> None:
        entry = Entry(document.id, _hash(document.text), origin, json.dumps(document.metadata))
        entry = self._under_free_name(entry)
        if entry.name in self._seen:
            return
        self._seen[entry.name] = entry.hash
        before = documents.entry(self.db, entry.name)
        self.counts["new" if before is None else "unchanged" if before.hash == entry.hash else "replaced"] += 1
        if before != entry:
            shard.entries.append(entry)
        if entry.hash not in self._queued and not documents.has_source(self.db, entry.hash):
            self._queued.add(entry.hash)
            shard.texts[entry.hash] = document.text
            shard.characters += len(document.text)

    def _under_free_name(self, entry: Entry) -> Entry:
        """Two texts with one id are both kept, the second as `file#id`. Only a file's own edits replace its documents."""
        longer = f"{entry.origin}#{entry.name}"
        for name in chain([entry.name, longer], (f"{longer}#{number}" for number in count(2))):
            if name in self._seen:
                free = self._seen[name] == entry.hash
            else:
                held = documents.entry(self.db, name)
                free = (
                    not held or held.hash == entry.hash or held.origin == entry.origin or not Path(held.origin).exists()
                )
            if free:
                break
        if name != entry.name:
            self.renamed.append((entry.name, name))
        return replace(entry, name=name)

    def gone(self) -> list[str]:
        """The documents that their files no longer hold. A file that was not read whole loses none."""
        whole = [o for o, problems in self.problems.items() if all(p.reason == "no text" for p in problems)]
        return [name for origin in whole for name in documents.names_from(self.db, origin) if name not in self._seen]


def _hash(text: str) -> str:
    return xxh3_128_hexdigest(text.encode())


def _analysed(shards: Iterator[_Shard], workers: int) -> Iterator[tuple[_Shard, tuple[bytes, list[str]]]]:
    """Each shard with its analysis, in order, reading only a few shards ahead."""
    ahead = list(islice(shards, 2))
    if workers == 1 or len(ahead) == 1:
        yield from ((shard, analyse_shard(shard.texts)) for shard in chain(ahead, shards))
        return
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
    pool = loky.ProcessPoolExecutor(workers, timeout=20, env=one_thread)
    running: deque[tuple[_Shard, loky.Future]] = deque()
    try:
        for shard in chain(ahead, shards):
            running.append((shard, pool.submit(analyse_shard, shard.texts)))
            if len(running) > workers + 1:
                shard, future = running.popleft()
                yield shard, future.result()
        yield from ((shard, future.result()) for shard, future in running)
    finally:
        pool.shutdown(kill_workers=True)


def _write(db: Database, shard: _Shard, arrays: bytes, fingerprints: list[str]) -> None:
    texts = zip(shard.texts, fingerprints, shard.texts.values(), strict=True)
    fresh = [text for text in texts if not documents.has_source(db, text[0])]  # Another command may have added some.
    if fresh:
        if len(fresh) < len(shard.texts):
            arrays = Segment.from_bytes(arrays).only({text[0] for text in fresh}).to_bytes()
        documents.put_segment(db, arrays, fresh)
    documents.put_entries(db, shard.entries)
