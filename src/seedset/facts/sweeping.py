"""Reading every source once, in shards whose statements are kept as they are finished."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from seedset.errors import log
from seedset.facts.encoder.windows import windows_of
from seedset.facts.finders import Finder, load_finder
from seedset.facts.knowledge.gazetteer import Gazetteer
from seedset.facts.knowledge.statements import Account, Statement, Thing
from seedset.facts.subjects import WEAKEST
from seedset.facts.validators import ValidatorOptions, load_validator
from seedset.progress import progress, silenced
from seedset.results import Evidence
from seedset.store import facts as stored
from seedset.store import sources
from seedset.store.database import Database
from seedset.store.sources import Source

SHARD_CHARACTERS = 30_000
_WORTH_WORKERS = 300_000  # characters, for which it pays to load the model in each
_MOST_WORKERS = 8  # by default, as each takes about 0.6 GB


def default_finder(db: Database, name: str) -> Finder:
    return load_finder(db, name, lambda: load_validator("default", ValidatorOptions()))


def read_the_rest(
    db: Database, name: str, version: str, gazetteer: Gazetteer, workers: int | None, ray: str | None
) -> None:
    """Store what a finder makes of the sources that this version of it has not read."""
    if not (waiting := stored.unextracted(db, name, version)):
        return
    from seedset.workers import map_shards

    total = sum(waiting.values())
    documents = f"{len(waiting):,} document{'s' * (len(waiting) > 1)}"
    log.info(f"Reading {documents} ({total / 1000:,.0f} KB) for {name or 'the built-in slots'}.")
    work = partial(statements_in, stored.get_relation(db, name), gazetteer)
    shards = (([source.id for source in shard], shard) for shard in sources.in_shards(db, waiting, SHARD_CHARACTERS))
    with (
        progress("Extracting", total) as advance,
        closing(map_shards(work, shards, workers=workers or _default_workers(total), ray=ray)) as finished,
    ):
        for ids, rows in finished:
            stored.put_statements(db, name, version, dict(zip(ids, rows, strict=True)))
            advance(sum(waiting[source] for source in ids))


def _default_workers(characters: int) -> int:
    """One process has threads for the encoder, but applies the patterns on one core. It can also feed a GPU."""
    from loky import cpu_count

    from seedset.models.device import device

    return min(cpu_count(), _MOST_WORKERS) if characters > _WORTH_WORKERS and device().type == "cpu" else 1


def statements_in(
    relation: stored.StoredRelation | None, gazetteer: Gazetteer, shard: Sequence[Source]
) -> list[list[Any]]:
    """A pure function of a shard: what each source states of a learned relation, or of the built-in ones."""
    with closing(Database(Path(":memory:"))) as scratch, silenced():
        if relation:
            stored.put_relation(scratch, relation)
        finder = default_finder(scratch, relation.name if relation else "")
        windows = [windows_of(source) for source in shard]
        readings = finder.read([window for some in windows for window in some])
        rest, claims = iter(readings), iter(finder.validate(readings))
    accounts = (Account(list(islice(rest, len(some))), list(islice(claims, len(some))), gazetteer) for some in windows)
    return [list(map(_row, account.statements(WEAKEST))) for account in accounts]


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
