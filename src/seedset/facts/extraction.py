"""`extract`: every fact in the workspace, from the statements of all its sources."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from seedset.entities.names import name_key, words
from seedset.errors import require_positive
from seedset.facts.asking import checked_thresholds
from seedset.facts.decisions import Decisions
from seedset.facts.finders import ANY, finder_of, learned_slots, slots_named
from seedset.facts.knowledge.filling import fill, oriented
from seedset.facts.knowledge.gazetteer import load_gazetteer
from seedset.facts.knowledge.merging import entity_names
from seedset.facts.knowledge.sense import reasoned
from seedset.facts.knowledge.statements import Statement
from seedset.facts.records import Fact
from seedset.facts.slots import SLOTS, Slot
from seedset.facts.sweeping import default_finder, read_the_rest, restored
from seedset.results import Results
from seedset.store import facts as stored
from seedset.store import sources
from seedset.store.database import Database


def extract(
    db: Database,
    slots: Iterable[str] | str = (),
    *,
    threshold: float | None = None,
    gazetteer: Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    read: bool = True,
    only: Container[int] | None = None,
) -> Results[Fact]:
    """The facts of these slots and learned relations; with none named, each fact of every relation once.

    Only sources that no earlier run finished are read. With `read` off, none is, and the facts are those found so far.
    `only` limits the facts to those of some sources, by id.
    """
    sources.require_documents(db)
    require_positive(workers=workers)
    least, _ = checked_thresholds(threshold)
    learned = learned_slots(db)
    named = [slot for name in ([slots] if isinstance(slots, str) else slots) for slot in slots_named(name, learned)]
    plain = [
        slot for slot in (*SLOTS.values(), *learned.values()) if not slot.reverse and slot.level in (None, "specific")
    ]
    chosen, decisions, statements = list(dict.fromkeys(named or plain)), Decisions(db), []
    finders = {name: default_finder(db, name) for name in sorted(set(map(finder_of, chosen)))}
    places = Path(gazetteer).resolve() if gazetteer else ""
    versions = {name: f"{finder.version} {places}" for name, finder in finders.items()}
    if read:
        read_the_rest(db, versions, load_gazetteer(gazetteer), workers, ray)
    for name, finder in finders.items():
        for source, rows in stored.statements(db, name, versions[name]):
            found = decisions.applied(
                restored(sources.get(db, source), rows) if rows and (only is None or source in only) else ()
            )
            wanted = finder.threshold if least is None else least
            statements += [s for s in decisions.applied(reasoned(found)) if s.confidence >= wanted]
    return Results(_facts(chosen, statements, decisions, both_ways=bool(named)))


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
