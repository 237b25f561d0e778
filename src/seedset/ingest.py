"""`add` and `remove`. Documents go to workers in shards, and one writer commits each shard in one transaction."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import loky
from xxhash import xxh3_128_hexdigest

from seedset.errors import SeedsetError, log, require_positive
from seedset.forgetting import drop_unheld, mend_results
from seedset.lists.segments import analyse
from seedset.progress import progress
from seedset.readers.documents import UNSUPPORTED
from seedset.readers.files import Unreadable, storable
from seedset.readers.folders import Listing, list_files, origin_of
from seedset.readers.parsers import read_files
from seedset.readers.records import NO_TEXT, Document, Found, read_objects
from seedset.results import one_line
from seedset.store import cache, documents, sources
from seedset.store.database import Database
from seedset.store.documents import Entry
from seedset.workers import map_shards

SHARD_CHARACTERS = 1_500_000
SETTLED_SECONDS = 2.0  # Some file systems keep times no finer, so a newer file may change again unnoticed.
_PROBLEMS_SHOWN = 5
_HARMLESS = {NO_TEXT, UNSUPPORTED}  # A file with only these problems was read whole.
_PYTHON = ""  # the origin of texts that were given as objects

Problem = tuple[str, str]  # a place and a reason


@dataclass(frozen=True)
class Added:
    """How many documents `add` found new, edited, as before and gone, and how many places it skipped, by reason."""

    new: int
    replaced: int
    unchanged: int
    removed: int
    skipped: dict[str, int]


@dataclass(frozen=True)
class Given:
    listing: Listing
    objects: list[Any]
    text_column: str | None


@dataclass
class _Shard:
    texts: dict[str, str] = field(default_factory=dict)  # by hash; those that the workspace lacks
    spare: dict[str, str] = field(default_factory=dict)  # those that it has, but may drop before this is written
    entries: list[Entry] = field(default_factory=list)
    files: list[tuple[str, str | None, list[Problem]]] = field(default_factory=list)  # those that end here
    replaces: bool = False
    characters: int = 0


def gather(inputs: Iterable[Any], text_column: str | None = None) -> Given:
    """A string or a path names a file or a folder. Any other iterable holds texts, unless it holds paths."""
    paths, objects = [], []
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            paths.append(given)
        elif hasattr(given, "columns") or hasattr(given, "keys"):
            objects.append(given)
        elif isinstance(given, Iterable) and not isinstance(given, bytes):
            first = list(islice(rest := iter(given), 1))
            if first and isinstance(first[0], os.PathLike):
                paths += [*first, *rest]
            elif first and isinstance(first[0], str) and os.path.exists(first[0]) and "." in first[0]:  # noqa: PTH110
                raise SeedsetError(f"Strings in a list are texts, but {first[0]!r} is a path. Call add(*paths).")
            else:
                objects.append(chain(first, rest))
        else:
            raise SeedsetError(f"add was given {type(given).__name__}. Give a path, some strings or a data frame.")
    return Given(list_files(Path(path).expanduser() for path in paths), objects, text_column)


def analyse_shard(texts: dict[str, str]) -> tuple[bytes, list[str]]:
    """A pure function of a shard's texts: its segment, and each text's fingerprint."""
    return analyse(texts).to_bytes(), [_hash(one_line(text)) for text in texts.values()]


def add(db: Database, given: Given, workers: int | None = None, ray: str | None = None) -> Added:
    require_positive(workers=workers)
    workers = workers or loky.cpu_count()
    with db.changing_documents(), progress("Reading", len(given.listing.files) or None) as advance:
        reading = _Reading(db, given)
        shards = reading.shards(workers, advance)
        analysed = map_shards(analyse_shard, ((shard, shard.texts) for shard in shards), workers=workers, ray=ray)
        with closing(shards), closing(analysed):
            for shard, analysis in analysed:
                with db.transaction():
                    _write(db, shard, *analysis)
        with db.transaction():
            documents.delete(db, gone := reading.gone())
            for origin in reading.deleted:
                documents.put_file(db, origin, None, [])
            drop_unheld(db)
            mend_results(db)
    if reading.renamed:
        message = "%d documents have an id that another text has too. All were kept: the second %r, for one, as %r."
        log.warning(message, len(reading.renamed), *reading.renamed[0])
    counts = reading.counts
    return Added(counts["new"], counts["replaced"], counts["unchanged"], len(gone), dict(reading.reasons.most_common()))


def remove(db: Database, targets: Iterable[str | os.PathLike[str]]) -> int:
    """Take out documents, by id or else by the file or folder that they came from. Returns how many."""
    with db.changing_documents(), db.transaction():
        names, origins = set(), set()
        for target in (storable(os.fspath(target)) for target in targets):
            if documents.entry(db, target):
                names.add(target)
            elif target and (found := documents.origins_under(db, origin_of(Path(target).expanduser()))):
                origins.update(found)
            else:
                raise sources.no_such_document(db, target)
        for origin in origins:
            names.update(documents.held_from(db, origin))
            documents.put_file(db, origin, None, [])
        documents.delete(db, names)
        drop_unheld(db)
        mend_results(db)
    return len(names)


class _Reading:
    """One pass over what was given, which sorts its documents into new, edited and unchanged."""

    def __init__(self, db: Database, given: Given) -> None:
        self.db, self.given = db, given
        self.counts: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self.renamed: list[tuple[str, str]] = []
        self.deleted = _deleted(db, given.listing)
        self._whole: list[str] = []  # the files of which all was read
        self._seen: dict[str, str] = {}  # the hash of each document, by name
        self._queued: set[str] = set()
        self._shard = _Shard()
        self._settings = version("seedset"), given.text_column

    def shards(self, workers: int, advance: Callable[[float], None]) -> Generator[_Shard, None, None]:
        listing, column = self.given.listing, self.given.text_column
        states = {origin: self._state(path) for origin, path in listing.files.items()}
        with self.db.transaction(write=False):
            changed = {
                origin: path for origin, path in listing.files.items() if not self._pass_over(origin, states[origin])
            }
        advance(len(states) - len(changed))
        with closing(read_files(changed.values(), workers, column)) as files:
            for origin, found in zip(changed, files, strict=True):
                yield from self._read(origin, states[origin], found)
                advance(1)
        for origin, problem in listing.closed.items():
            yield from self._read(origin, None, iter([problem]))
        if objects := self.given.objects:
            yield from self._read(_PYTHON, None, chain.from_iterable(read_objects(some, column) for some in objects))
        yield self._shard

    def gone(self) -> list[str]:
        """The documents that their files no longer hold. A file that was not read whole loses none."""
        held = chain.from_iterable(documents.held_from(self.db, origin) for origin in (*self._whole, *self.deleted))
        return [name for name in held if name not in self._seen]

    def _state(self, path: Path) -> str | None:
        try:
            found = path.stat()
        except OSError:
            return None
        settled = time.time() - found.st_ctime >= SETTLED_SECONDS
        return (
            repr((str(path), found.st_size, found.st_mtime_ns, found.st_ctime_ns, self._settings)) if settled else None
        )

    def _pass_over(self, origin: str, state: str | None) -> bool:
        """Whether a file is as it was, and the workspace still has just what it gave; if so, count it."""
        if not state or not (stamp := documents.stamp(self.db, origin)):
            return False
        if stamp != _stamp(state, held := documents.held_from(self.db, origin)):
            return False
        self._seen |= held
        self.counts["unchanged"] += len(held)
        self.reasons.update(reason for _, reason in documents.skipped_in(self.db, origin))
        return True

    def _read(self, origin: str, state: str | None, found: Found) -> Iterator[_Shard]:
        problems, held = [], {}
        for item in found:
            if isinstance(item, Unreadable):
                if self.reasons.total() < _PROBLEMS_SHOWN:
                    log.warning("Skipped %s", item)
                self.reasons[item.reason] += 1
                problems.append((storable(item.place), item.reason))
            else:
                entry = self._place(item, origin)
                held[entry.name] = entry.hash
            if self._shard.characters >= SHARD_CHARACTERS:
                yield self._shard
                self._shard = _Shard()
        if whole := origin not in (_PYTHON, *self.given.listing.closed) and {r for _, r in problems} <= _HARMLESS:
            self._whole.append(origin)
        self._shard.files.append((origin, _stamp(state, held) if whole and state else None, problems))

    def _place(self, document: Document, origin: str) -> Entry:
        entry = Entry(document.id, _hash(document.text), origin, json.dumps(document.metadata, default=str))
        entry, shard = self._under_free_name(entry), self._shard
        if entry.name in self._seen:
            return entry
        self._seen[entry.name] = entry.hash
        before = documents.entry(self.db, entry.name)
        change = "new" if before is None else "unchanged" if before.hash == entry.hash else "replaced"
        self.counts[change] += 1
        shard.replaces |= change == "replaced"
        if before != entry:
            shard.entries.append(entry)
            shard.characters += len(document.text)
            if entry.hash not in self._queued:
                self._queued.add(entry.hash)
                (shard.spare if documents.has_source(self.db, entry.hash) else shard.texts)[entry.hash] = document.text
        return entry

    def _under_free_name(self, entry: Entry) -> Entry:
        """Two texts with one id are both kept, the second as `file#id`. Only its own file's edits replace a text."""
        longer = f"{entry.origin}#{entry.name}"
        for name in chain([entry.name, longer], (f"{longer}#{number}" for number in count(2))):
            if name in self._seen:
                free = self._seen[name] == entry.hash
            else:
                held = documents.entry(self.db, name)
                free = not held or held.hash == entry.hash or held.origin == entry.origin or held.origin in self.deleted
            if free:
                break
        if name != entry.name:
            self.renamed.append((entry.name, name))
        return replace(entry, name=name)


def _deleted(db: Database, listing: Listing) -> set[str]:
    """The files that were in these folders and are no more. What may only be out of reach does not count."""
    mounts = set(json.loads(cache.get_setting(db, "mounts") or "[]"))
    if listing.mounts - mounts:
        cache.put_setting(db, "mounts", json.dumps(sorted(mounts | listing.mounts)))
    deleted = set()
    for folder in listing.folders:
        before = set(documents.origins_under(db, folder)) - listing.files.keys() - listing.closed.keys()
        empty = not any(origin.startswith(documents.bounds(folder)[1]) for origin in listing.files)
        missing = {origin for origin in before if not os.path.isfile(origin)}  # noqa: PTH113 (It never raises.)
        if unsure := {origin for origin in missing if empty or listing.out_of_reach(origin, mounts)}:
            message = (
                "%d files such as %s are out of reach, as on a drive that is not mounted, so their documents stay."
            )
            log.warning(message + " If they are deleted, use `seedset remove`.", len(unsure), min(unsure))
        deleted |= missing - unsure
    return deleted


def _hash(text: str) -> str:
    return xxh3_128_hexdigest(text.encode())


def _stamp(state: str, held: dict[str, str]) -> str:
    return _hash(state + json.dumps(sorted(held.items())))


def _write(db: Database, shard: _Shard, arrays: bytes, fingerprints: list[str]) -> None:
    """The workspace is consistent after each shard: every source has a document."""
    if shard.texts:
        documents.put_segment(db, arrays, zip(shard.texts, fingerprints, shard.texts.values(), strict=True))
    if lost := {hash: text for hash, text in shard.spare.items() if not documents.has_source(db, hash)}:
        _write(db, _Shard(lost), *analyse_shard(lost))
    documents.put_entries(db, shard.entries)
    for file in shard.files:
        documents.put_file(db, *file)
    if shard.replaces:
        drop_unheld(db)
