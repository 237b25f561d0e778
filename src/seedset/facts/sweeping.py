"""Reading every source once, in shards whose statements are kept as they are finished."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from seedset.errors import log
from seedset.facts.encoder.windows import Window, windows_of
from seedset.facts.finders import Finder, load_finder
from seedset.facts.knowledge.gazetteer import Gazetteer
from seedset.facts.knowledge.statements import Account, Statement, Thing
from seedset.facts.subjects import WEAKEST
from seedset.facts.validators import ValidatorOptions, load_validator
from seedset.progress import progress, silenced
from seedset.results import Evidence
from seedset.store import cache, documents, sources
from seedset.store import facts as stored
from seedset.store.database import Database
from seedset.store.sources import Source

SHARD_CHARACTERS = 30_000
_WORTH_WORKERS = 300_000  # characters, for which it pays to load the model in each
_MOST_WORKERS = 8  # by default, as each takes about 0.7 GB


class Shard(NamedTuple):
    """All that a worker needs of the workspace."""

    sources: list[Source]
    unread: dict[str, list[int]]  # by finder: the ids of those among them that it has yet to read
    relations: list[stored.StoredRelation]
    cached: dict[str, dict[str, bytes]]  # the readings that `ask` and `learn` have left, by kind and key


def default_finder(db: Database, name: str) -> Finder:
    return load_finder(db, name, lambda: load_validator("default", ValidatorOptions()))


def read_the_rest(
    db: Database, versions: Mapping[str, str], gazetteer: Gazetteer, workers: int | None, ray: str | None
) -> None:
    """Store what each named finder makes of the sources that this version of it has not read."""
    waiting = {name: stored.unextracted(db, name, version) for name, version in versions.items()}
    if not (lengths := {source: length for some in waiting.values() for source, length in some.items()}):
        return
    from seedset.workers import map_shards

    total, names = sum(lengths.values()), " and ".join(n or "the built-in slots" for n in waiting if waiting[n])
    log.info(f"Reading {len(lengths):,} document{'s' * (len(lengths) > 1)} ({total / 1000:,.0f} KB) for {names}.")
    relations = [kept._replace(results=[]) for name in versions if (kept := stored.get_relation(db, name))]

    def shards() -> Iterator[tuple[int, Shard]]:
        for run in sources.in_shards(db, lengths, SHARD_CHARACTERS):
            ids = [source.id for source in run]
            unread = {name: some for name in waiting if (some := [one for one in ids if one in waiting[name]])}
            yield sum(map(lengths.__getitem__, ids)), Shard(run, unread, relations, cache.of_sources(db, ids))

    work, workers = partial(statements_in, gazetteer), workers or _default_workers(total)
    with (
        progress("Extracting", total) as advance,
        closing(map_shards(work, shards(), workers=workers, ray=ray)) as done,
    ):
        for size, found in done:
            with db.transaction():
                for name, rows in found.items():
                    stored.put_statements(db, name, versions[name], rows)
            advance(size)


def _default_workers(characters: int) -> int:
    """One process has threads for the encoder, but applies the patterns on one core. It can also feed a GPU."""
    from loky import cpu_count

    from seedset.models.device import device

    return min(cpu_count(), _MOST_WORKERS) if characters > _WORTH_WORKERS and device().type == "cpu" else 1


def statements_in(gazetteer: Gazetteer, shard: Shard) -> dict[str, dict[int, list[Any]]]:
    """A pure function of a shard: each finder's statements in each source. The finders share their readings."""
    windows = {source.id: windows_of(source) for source in shard.sources}
    with closing(Database(Path(":memory:"))) as scratch, silenced():
        documents.put_placeholders(scratch, windows)
        for relation in shard.relations:
            stored.put_relation(scratch, relation)
        for kind, values in shard.cached.items():
            cache.put(scratch, kind, values)
        # A learned relation's reading holds the built-in ones', so those come last.
        return {
            name: _rows(default_finder(scratch, name), {source: windows[source] for source in ids}, gazetteer)
            for name, ids in sorted(shard.unread.items(), reverse=True)
        }


def _rows(finder: Finder, windows: dict[int, list[Window]], gazetteer: Gazetteer) -> dict[int, list[Any]]:
    readings = finder.read([window for some in windows.values() for window in some])
    rest, claims, rows = iter(readings), iter(finder.validate(readings)), {}
    for source, some in windows.items():
        account = Account(list(islice(rest, len(some))), list(islice(claims, len(some))), gazetteer)
        rows[source] = list(map(_row, account.statements(WEAKEST)))
    return rows


def _row(statement: Statement) -> list[Any]:
    """A statement for storing, with offsets in place of text."""
    things = [
        [t.id[1], t.name, t.names, t.type, t.value, (t.spot.start, t.spot.end), (t.context.start, t.context.end)]
        for t in (statement.subject, statement.object)
    ]
    evidence = [(span.start, span.end) for span in statement.evidence]
    return [
        *things,
        statement.relation,
        round(statement.confidence, 4),
        evidence,
        sorted(statement.levels),
        statement.outer,
    ]


def restored(source: Source, rows: list[Any]) -> Iterator[Statement]:
    def span(place: list[int]) -> Evidence:
        return source.span(*place)

    def thing(first: int, name: str, names: list[str], type_: str, value: bool, *places: list[int]) -> Thing:
        return Thing((source.fingerprint, first), name, tuple(names), type_, value, *map(span, places))

    for subject, object_, relation, confidence, places, levels, outer in rows:
        said = confidence, tuple(map(span, places)), source.fingerprint
        yield Statement(thing(*subject), relation, thing(*object_), *said, frozenset(levels), outer)
