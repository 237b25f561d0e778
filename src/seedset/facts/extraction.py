"""`extract`: every fact in the workspace. Sources are read once, in shards that are kept as they are finished."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from seedset.entities.names import name_key, words
from seedset.errors import log
from seedset.facts.asking import checked_thresholds
from seedset.facts.decisions import Decisions
from seedset.facts.encoder.windows import windows_of
from seedset.facts.finders import ANY, Finder, finder_of, learned_slots, load_finder, slots_named
from seedset.facts.knowledge.filling import fill, oriented
from seedset.facts.knowledge.gazetteer import Gazetteer, load_gazetteer
from seedset.facts.knowledge.merging import entity_names
from seedset.facts.knowledge.sense import reasoned
from seedset.facts.knowledge.statements import Account, Statement, Thing
from seedset.facts.records import Fact
from seedset.facts.slots import SLOTS, Slot
from seedset.facts.subjects import WEAKEST
from seedset.facts.validators import ValidatorOptions, load_validator
from seedset.progress import progress
from seedset.results import Evidence, Results
from seedset.store import facts as stored
from seedset.store import sources
from seedset.store.database import Database
from seedset.store.sources import Source

_SHARD = 80_000  # characters


def extract(
    db: Database,
    slots: Sequence[str] = (),
    *,
    threshold: float | None = None,
    gazetteer: Path | None = None,
    read: bool = True,
    only: Container[int] | None = None,
) -> Results[Fact]:
    """The facts of these slots and learned relations; with none named, each fact of every relation once.

    Only sources that no earlier run finished are read. With `read` off, none is, and the facts are those found so far.
    `only` limits the facts to those of some sources, by id.
    """
    sources.require_documents(db)
    least, _ = checked_thresholds(threshold)
    learned = learned_slots(db)
    named = [slot for name in ([slots] if isinstance(slots, str) else slots) for slot in slots_named(name, learned)]
    plain = [
        slot for slot in (*SLOTS.values(), *learned.values()) if not slot.reverse and slot.level in (None, "specific")
    ]
    chosen, decisions, statements = list(dict.fromkeys(named or plain)), Decisions(db), []
    for name in sorted(set(map(finder_of, chosen))):
        finder = load_finder(db, name, lambda: load_validator("default", ValidatorOptions()))
        version = f"{finder.version} {Path(gazetteer).resolve() if gazetteer else ''}"
        if read:
            _read_the_rest(db, name, finder, version, load_gazetteer(gazetteer))
        for source, rows in stored.statements(db, name, version):
            found = decisions.applied(
                _restored(sources.get(db, source), rows) if rows and (only is None or source in only) else ()
            )
            wanted = finder.threshold if least is None else least
            statements += [s for s in decisions.applied(reasoned(found)) if s.confidence >= wanted]
    return Results(_facts(chosen, statements, decisions, both_ways=bool(named)))


def statements_in(shard: Sequence[Source], finder: Finder, gazetteer: Gazetteer) -> list[list[Statement]]:
    """What each source states."""
    windows = [windows_of(source) for source in shard]
    readings = finder.read([window for some in windows for window in some], bulk=True)
    rest, claims = iter(readings), iter(finder.validate(readings))
    return [
        Account(list(islice(rest, len(some))), list(islice(claims, len(some))), gazetteer).statements(WEAKEST)
        for some in windows
    ]


def _read_the_rest(db: Database, name: str, finder: Finder, version: str, gazetteer: Gazetteer) -> None:
    waiting = stored.unextracted(db, name, version)
    if not waiting:
        return
    total = sum(length for _, length in waiting)
    documents = f"{len(waiting):,} document{'s' * (len(waiting) > 1)}"
    log.info(f"Reading {documents} ({total / 1000:,.0f} KB) for {name or 'the built-in slots'}.")
    with progress("Extracting", total) as advance:
        shard, size = [], 0
        for number, (source, length) in enumerate(waiting, 1):
            shard.append(sources.get(db, source))
            size += length
            if size >= _SHARD or number == len(waiting):
                found = zip(shard, statements_in(shard, finder, gazetteer), strict=True)
                stored.put_statements(db, name, version, {one.id: list(map(_row, some)) for one, some in found})
                advance(size)
                shard, size = [], 0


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


def _restored(source: Source, rows: list[Any]) -> Iterator[Statement]:
    def span(place: list[int]) -> Evidence:
        return source.span(*place)

    def thing(first: int, name: str, names: list[str], type_: str, value: bool, *places: list[int]) -> Thing:
        return Thing((source.fingerprint, first), name, tuple(names), type_, value, *map(span, places))

    for subject, object_, relation, confidence, places, levels, outer in rows:
        said = confidence, tuple(map(span, places)), source.fingerprint
        yield Statement(thing(*subject), relation, thing(*object_), *said, frozenset(levels), outer)


def _facts(slots: list[Slot], statements: list[Statement], decisions: Decisions, *, both_ways: bool) -> Iterator[Fact]:
    entities = (s.subject for s in statements), (s.object for s in statements if s.relation != "alternate_name")
    names = entity_names((thing for some in entities for thing in some if not thing.value), decisions)
    by_relation = defaultdict(list)
    for statement in statements:
        by_relation[statement.relation].append(statement)
    facts, told = [], set()
    for slot in slots:
        about = defaultdict(list)
        for statement in oriented(slot, by_relation[slot.relation.name]):
            name = names.get(statement.subject.id, statement.subject.name)
            # "Roe" in one source need not be the Roe of another.
            local = statement.subject.type == "per" and len(words(name)) == 1 and slot.subject != ANY
            if slot.relation.name != "alternate_name" and statement.object.id in names:
                object_ = statement.object
                statement = replace(statement, object=replace(object_, names=(*object_.names, names[object_.id])))
            about[name, statement.source if local else ""].append(statement)
        for (name, _), some in sorted(about.items()):
            aliases = tuple(sorted({alias for statement in some for alias in statement.subject.names} - {name}))
            for thing, confidence, evidence, support, rival in fill(slot, some):
                normalized = (
                    thing.name if slot.relation.name == "alternate_name" else names.get(thing.id, thing.normalized)
                )
                mirrored = slot.relation.symmetric and not both_ways and (slot.name, normalized, name) in told
                if name_key(normalized) != name_key(name) and not mirrored:
                    told.add((slot.name, name, normalized))
                    said = thing.name, normalized, thing.type, confidence, support, rival, evidence, aliases
                    facts.append(Fact(name, some[0].subject.type, slot.name, *said))
    return iter(sorted(facts, key=lambda fact: (fact.subject.casefold(), fact.subject, fact.slot)))
