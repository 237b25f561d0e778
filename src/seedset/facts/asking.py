"""`ask`: answers to queries of one or two hops."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from seedset.entities.names import name_key
from seedset.errors import SeedsetError, log, require_positive, unknown
from seedset.facts.decisions import Decisions
from seedset.facts.encoder.reading import Reading, read
from seedset.facts.encoder.windows import windows_of
from seedset.facts.finders import ANY, finder_of, learned_slots, load_finder, slots_named
from seedset.facts.knowledge.filling import fill, oriented
from seedset.facts.knowledge.gazetteer import load_gazetteer
from seedset.facts.knowledge.statements import Thing
from seedset.facts.records import Answer, Query
from seedset.facts.retrieval import Retriever
from seedset.facts.slots import ENTITY_TYPES, SLOTS, Slot
from seedset.facts.subjects import WEAKEST, Need, Subject, gather
from seedset.facts.validators import METHODS, Validator, ValidatorOptions, load_validator
from seedset.readers import queries as query_files
from seedset.results import Results, one_line
from seedset.store import sources
from seedset.store.database import Database

PASSAGES = 80

_BACKGROUND = 500_000  # characters
_TYPES = {"person": "per", "organisation": "org", "organization": "org", "place": "gpe"}


class _Step(NamedTuple):
    """One hop of a query, from one subject."""

    number: int  # of the query
    name: str
    doc: str | None
    slots: tuple[Slot, ...]
    barred: tuple[Thing, ...] = ()  # the queried entity, which is never its own answer


def load_queries(path: Path) -> list[Query]:
    """From JSON Lines or TAC's XML."""
    return [Query(row.id, row.name, row.slots, row.type, row.doc) for row in query_files.read_queries(path)]


def ask(
    db: Database,
    queries: Sequence[Query],
    *,
    method: str | Validator = "default",
    threshold: float | Sequence[float] | None = None,
    top: int | None = None,
    passages: int = PASSAGES,
    model: Path | None = None,
    patterns: Path | None = None,
    reverb: Path | None = None,
    gazetteer: Path | None = None,
) -> Results[Answer]:
    """Each query's answers, its first hop's before its second's.

    `threshold` is the least confidence, for both hops or for each. `top` is the most answers for a subject and slot,
    and `passages` the most that are read about a name.
    """
    sources.require_documents(db)
    if isinstance(method, str) and method not in METHODS:
        raise unknown("method", method, METHODS)
    require_positive(top=top, passages=passages)
    thresholds = checked_thresholds(threshold)
    learned = learned_slots(db)
    chains = [_chain(query, learned) for query in queries]
    options = ValidatorOptions(patterns, reverb, model, cache(lambda: background(db)))
    asker = _Asker(db, method, options, gazetteer, top)
    asker.check_documents(queries)

    rows: list[list[Answer]] = [[] for _ in queries]
    steps = [_Step(number, one_line(query.name), query.doc, chains[number][0]) for number, query in enumerate(queries)]
    for hop in (0, 1):
        following = []
        for step, subject, answer in asker.hop(
            steps, queries, hop, thresholds[hop], passages if hop == 0 else -(-passages // 4)
        ):
            rows[step.number].append(answer)
            if slots := tuple(
                slot for slot in chains[step.number][1] if slot.subject in (answer.type, ANY) or ":" not in answer.slot
            ):
                following.append(_Step(step.number, answer.object, answer.filler.doc, slots, subject.things))
        steps = list(dict.fromkeys(following))
    return Results(row for some in rows for row in some)


def checked_thresholds(threshold: float | Sequence[float] | None) -> tuple[float | None, float | None]:
    given = [threshold] if isinstance(threshold, int | float) else list(threshold or ())
    if len(given) > 2 or not all(0 <= value <= 1 for value in given):
        raise SeedsetError(f"The threshold {threshold} is no confidence. Give one from 0 to 1, or one for each hop.")
    return (given[0], given[-1]) if given else (None, None)


def background(db: Database) -> list[Reading]:
    """A fixed sample of the workspace, for validators that learn from it."""
    windows, size = [], 0
    for source in sources.distinct(db):
        for window in windows_of(sources.get(db, source))[:20]:
            windows.append(window)
            size += len(window.text)
        if size >= _BACKGROUND:
            break
    return read(db, windows)


def _chain(query: Query, learned: dict[str, Slot]) -> tuple[tuple[Slot, ...], tuple[Slot, ...]]:
    """The slots that each hop may mean."""
    if not re.search(r"\w", query.name):
        raise SeedsetError(f"The name {query.name!r} has no letters. Give the name of a person, organisation or place.")
    if len(query.slots) > 2:
        raise SeedsetError(f"{query.name!r} is asked for {len(query.slots)} slots in a chain. Give one or two.")
    kind = query.type and _TYPES.get(query.type.lower(), query.type.lower())
    if kind and kind not in ENTITY_TYPES:
        raise unknown("type", kind, ENTITY_TYPES)
    named = [slots_named(name, learned) for name in query.slots] or [[*SLOTS.values(), *learned.values()]]
    first = [slot for slot in named[0] if not kind or slot.subject in (kind, ANY)]
    if not first:
        raise SeedsetError(
            f"{named[0][0].name} cannot be asked of {query.name!r}, whose type is {kind}. Change either."
        )
    if len(named) == 1:
        return tuple(first), ()
    links = [(a, b) for a in first for b in named[1] if ANY in (a.subject, b.subject) or b.subject in a.fillers]
    if not links:
        raise SeedsetError(
            f"{named[1][0].name} cannot be asked of an answer to {first[0].name}, whose type is "
            f"{' or '.join(first[0].fillers)}. Two slots are a chain; to see several, ask with none."
        )
    return tuple(dict.fromkeys(a for a, _ in links)), tuple(dict.fromkeys(b for _, b in links))


@dataclass
class _Asker:
    db: Database
    method: str | Validator
    options: ValidatorOptions
    gazetteer: Path | None
    top: int | None

    def __post_init__(self) -> None:
        self._retriever, self._decisions = Retriever(self.db), Decisions(self.db)
        self._places = load_gazetteer(self.gazetteer)
        self._finder = cache(lambda name: load_finder(self.db, name, self._validator))

    def _validator(self) -> Validator:
        return load_validator(self.method, self.options) if isinstance(self.method, str) else self.method

    def check_documents(self, queries: Sequence[Query]) -> None:
        docs = {query.doc for query in queries if query.doc is not None}
        missing = sorted(doc for doc in docs if not self._retriever.named(doc))
        if missing and len(missing) == len(docs):
            raise SeedsetError(
                f"The workspace has no document {missing[0]!r}. Give its id as evidence shows it, or none."
            )
        if missing:
            log.warning(f"{len(missing)} documents that queries name are not in the workspace, such as {missing[0]!r}.")

    def hop(
        self, steps: list[_Step], queries: Sequence[Query], hop: int, threshold: float | None, passages: int
    ) -> Iterator[tuple[_Step, Subject, Answer]]:
        needs: defaultdict[str, dict[_Step, Need]] = defaultdict(dict)
        for step in steps:
            for name in dict.fromkeys(map(finder_of, step.slots)):
                relations = tuple(dict.fromkeys(slot.relation for slot in step.slots if finder_of(slot) == name))
                needs[name][step] = Need(step.name, step.doc, relations, passages)
        found = []
        for name, wanted in sorted(needs.items()):
            finder = self._finder(name)
            least = finder.threshold if threshold is None else threshold
            subjects = gather(
                list(wanted.values()), finder, self._retriever, self._decisions, self._places, min(least, WEAKEST)
            )
            for step, need in wanted.items():
                found.append((step.name, subjects[need]))
                slots = [slot for slot in step.slots if finder_of(slot) == name]
                for answer in self._answers(step, slots, subjects[need], least, queries[step.number].id, hop):
                    yield step, subjects[need], answer
        if hop == 0:
            _report(found, passages)

    def _answers(
        self, step: _Step, slots: list[Slot], subject: Subject, least: float, query: str, hop: int
    ) -> Iterator[Answer]:
        if not subject.things:
            return
        types = {slot.subject for slot in slots}
        if len(types) > 1:  # The text tells which of them the name is.
            usual = Counter(thing.type for thing in subject.things).most_common(1)[0][0]
            slots = [slot for slot in slots if slot.subject == usual or usual not in types]
        barred = (*subject.things, *step.barred)
        ids, keys = {thing.id for thing in barred}, {name_key(thing.name) for thing in barred}

        def itself(slot: Slot, thing: Thing) -> bool:
            if slot.relation.name == "alternate_name":
                return name_key(thing.name) == name_key(step.name)
            return thing.id in ids or name_key(thing.name) in keys

        for slot in slots:
            statements = [
                statement
                for statement in oriented(slot, subject.statements)
                if statement.subject.id == subject.things[0].id and statement.confidence >= least
                if not itself(slot, statement.object)
            ]
            for thing, confidence, evidence, support, rival in fill(slot, statements, subject.own)[: self.top]:
                about = query, hop, step.name, slot.name, thing.name, thing.normalized
                yield Answer(*about, confidence, evidence, thing.type, thing.spot, support, rival)


def _report(found: list[tuple[str, Subject]], passages: int) -> None:
    def some(names: set[str]) -> str:
        return repr(min(names)) + (f" and {len(names) - 1} more" if len(names) > 1 else "")

    if absent := {name for name, _ in found} - {name for name, subject in found if subject.things}:
        log.warning(f"No document names {some(absent)}. Check the spelling, or try a shorter form of the name.")
    if cut := {name for name, subject in found if not subject.complete}:
        log.info(f"Read the {passages} likeliest passages about {some(cut)}; --passages reads more.")
