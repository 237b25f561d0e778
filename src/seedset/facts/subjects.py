"""Gathering what the sources state about the entity that a name means, and not about its namesakes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from seedset.entities.names import core, name_key, occurrences, same_name, words
from seedset.facts.decisions import Decisions
from seedset.facts.encoder.reading import Reading
from seedset.facts.encoder.windows import Range, Window
from seedset.facts.finders import Finder
from seedset.facts.knowledge.gazetteer import Gazetteer, country_name
from seedset.facts.knowledge.sense import reasoned, sensible
from seedset.facts.knowledge.statements import Account, Statement, Thing, full_names, same_thing
from seedset.facts.retrieval import Retriever
from seedset.facts.slots import Relation
from seedset.text.dates import compatible

#: Statements below every usual threshold are kept down to this, so that people's acceptances can lift them.
WEAKEST = 0.15

_IDENTIFYING = ("date_of_birth", "date_of_death", "date_founded", "place_of_birth", "headquarters")
_SURE = 0.7

Part = tuple[Window, tuple[Range, ...]]  # a window, and the spans in it that count as names


class Need(NamedTuple):
    name: str
    doc: str | None
    relations: tuple[Relation, ...]
    passages: int


@dataclass(frozen=True, slots=True)
class Subject:
    """What was found for a need."""

    things: tuple[Thing, ...]  # the entity in each source that has it, the main one first
    statements: tuple[Statement, ...]  # in which it has the main one's id
    own: str | None  # the source of the need's document
    complete: bool  # whether every window with the name was read


def gather(
    needs: Sequence[Need],
    finder: Finder,
    retriever: Retriever,
    decisions: Decisions,
    gazetteer: Gazetteer,
    least: float,
) -> dict[Need, Subject]:
    """Read and validate the windows of all the needs at once, then sort out each one's entity."""
    chosen = {
        need: retriever.choose(decisions.scope(need.name, need.doc), need.doc, need.relations, need.passages)
        for need in dict.fromkeys(needs)
    }
    windows = list(dict.fromkeys(window for some, _ in chosen.values() for window in some))
    readings = {(window, ()): reading for window, reading in zip(windows, finder.read(windows), strict=True)}

    @cache
    def parts_of(name: str, doc: str | None, some: tuple[Window, ...]) -> list[tuple[Part, ...]]:
        ordered = sorted(some, key=lambda window: (window.source.doc != doc, window.source.doc, window.start))
        by_source = groupby(ordered, key=lambda window: window.source.doc)
        return [
            _parts(decisions.scope(name, doc).names, [readings[w, ()] for w in group], own=source == doc)
            for source, group in by_source
        ]

    parts = {need: parts_of(need.name, need.doc, tuple(some)) for need, (some, _) in chosen.items()}
    used = list(dict.fromkeys(part for sources in parts.values() for source in sources for part in source))
    while missing := {window: known for window, known in used if (window, known) not in readings}:
        readings.update(zip(missing.items(), finder.read(list(missing), missing), strict=True))  # type: ignore[arg-type]
    claims = dict(zip(used, finder.validate([readings[part] for part in used]), strict=True))  # type: ignore[index]

    @cache
    def told(source: tuple[Part, ...]) -> tuple[list[Thing], list[Statement]]:
        account = Account([readings[part] for part in source], [claims[part] for part in source], gazetteer)  # type: ignore[index]
        return list(account.things.values()), list(
            decisions.applied(reasoned(decisions.applied(account.statements(least))))
        )

    @cache
    def subject(
        name: str, doc: str | None, passages: int, sources: tuple[tuple[Part, ...], ...], complete: bool
    ) -> Subject:
        names = retriever.aliases(decisions.scope(name, doc), doc, passages)
        own = source.fingerprint if doc is not None and (source := retriever.named(doc)) else None
        return _subject(names, own, list(map(told, sources)), complete)

    return {need: subject(need.name, need.doc, need.passages, tuple(parts[need]), chosen[need][1]) for need in chosen}


def _parts(known_as: Sequence[str], readings: list[Reading], *, own: bool) -> tuple[Part, ...]:
    """One source's windows. If the tagger never marked the name in them, they are to be read again with it marked."""
    names = [[mention for mention in reading.mentions if mention.form == "name"] for reading in readings]
    spellings = {reading.spelling(mention) for reading, some in zip(readings, names, strict=True) for mention in some}
    if any(same_name(name, spelling, person=True) for spelling in spellings for name in known_as):
        return tuple((reading.window, ()) for reading in readings)
    parts, name = [], known_as[0]
    for reading, some in zip(readings, names, strict=True):
        places = occurrences(name, reading.text) or occurrences(core(name), reading.text)
        if not own:  # Elsewhere, "Ada Roe" in "Ada Roe Prize" is not she, and "apple" is not "Apple".
            places = [(a, b) for a, b in places if not any(m.start <= a and b <= m.end for m in some)]
            places = [(a, b) for a, b in places if name.islower() or not reading.text[a:b].islower()]
        parts.append((reading.window, tuple(places)))
    return tuple(parts)


def _subject(
    names: list[str], own: str | None, told: list[tuple[list[Thing], list[Statement]]], complete: bool
) -> Subject:
    mentions = [thing for things, _ in told for thing in _named(names, things)]
    if not mentions:
        return Subject((), (), own, complete)
    often = Counter(name_key(thing.name) for thing in mentions)
    main = max(mentions, key=lambda thing: (thing.id[0] == own, often[name_key(thing.name)], -thing.id[1]))
    if (
        main.type == "per" and len(words(names[0])) == 1
    ):  # A surname alone means the one person that it most often does.
        alone = own is not None and len(words(main.name)) == 1
        mentions = [t for t in mentions if t.id == main.id or (not alone and _named(full_names(main)[:1], [t]))]
    things = {thing.id: thing for thing in (main, *mentions)}

    def as_main(thing: Thing) -> Thing:
        return replace(thing, id=main.id) if thing.id in things else thing

    by_source = defaultdict(list)
    for statement in (statement for _, statements in told for statement in statements):
        if statement.subject.id in things or statement.object.id in things:
            object_ = statement.object if statement.relation == "alternate_name" else as_main(statement.object)
            by_source[statement.source].append(replace(statement, subject=as_main(statement.subject), object=object_))
    anchor = by_source.get(own or "", [])
    kept = [
        s for source, some in by_source.items() if source == own or not _namesakes(main, anchor, some) for s in some
    ]
    # What the asked document says is not overruled by another's.
    return Subject(tuple(things.values()), tuple(dict.fromkeys([*anchor, *sensible(kept)])), own, complete)


def _named(names: Sequence[str], things: list[Thing]) -> list[Thing]:
    """Those of one source's things that have one of the names: exactly if any does, else but for middle names."""
    keys = {name_key(known) for name in names for known in (name, country_name(name)) if known}
    exact = [thing for thing in things if name_key(thing.normalized) in keys or name_key(thing.name) in keys]
    return (
        exact
        or [thing for thing in things if not keys.isdisjoint(map(name_key, thing.names))]
        or [t for t in things if t.type == "per" and any(same_name(a, b, person=True) for a in names for b in t.names)]
    )


def _namesakes(main: Thing, ours: list[Statement], theirs: list[Statement]) -> bool:
    """Whether two sources differ on something that an entity has only one of."""
    for relation in _IDENTIFYING:
        one, other = (
            [
                s.object
                for s in statements
                if s.relation == relation and s.subject.id == main.id and s.confidence >= _SURE
                if s.object.type == "date" or "city" in s.levels
            ]
            for statements in (ours, theirs)
        )
        agree = (
            compatible(a.normalized, b.normalized) if a.type == "date" else same_thing(a, b) for a in one for b in other
        )
        if one and other and not any(agree):
            return True
    return False
