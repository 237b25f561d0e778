"""Filling a slot from statements: one answer for each thing named, and one in all where a slot has only one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seedset.entities.names import name_key, words
from seedset.facts.finders import ANY
from seedset.facts.knowledge.statements import Statement, Thing, same_thing
from seedset.facts.slots import Slot
from seedset.results import Evidence
from seedset.text.dates import UNKNOWN, compatible

_MOST_SOURCES = 5  # that an answer cites
_NEAR = 500  # characters
_RIVAL = 0.75  # the confidence from which another source's value for a single-valued slot is shown


class Filler(NamedTuple):
    thing: Thing
    confidence: float
    evidence: tuple[Evidence, ...]
    support: int
    rival: bool


def oriented(slot: Slot, statements: Iterable[Statement]) -> Iterator[Statement]:
    """The statements that bear on a slot, each turned so that its object is the filler."""
    for statement in statements:
        if statement.relation == slot.relation.name:
            turned = statement.mirrored() if slot.reverse else statement
            typed = slot.subject == ANY or (turned.subject.type == slot.subject and turned.object.type in slot.fillers)
            placed = not statement.outer if slot.level == "specific" else slot.level in (None, *statement.levels)
            if typed and placed and not (turned.object.type == "date" and turned.object.normalized == UNKNOWN):
                yield turned


def fill(slot: Slot, statements: Iterable[Statement], own: str | None = None) -> list[Filler]:
    """The fillers, the best first, given one entity's oriented statements and the source that was asked about."""
    groups = _groups(sorted(statements, key=lambda statement: (statement.source != own, -statement.confidence)))

    def strength(group: list[Statement]) -> tuple[bool, bool, float]:
        by_source = {statement.source: statement.confidence for statement in reversed(group)}
        # Of the places that a source gives for one event, the smallest says the most.
        small = 0.25 * (slot.single and slot.level == "specific" and "city" in group[0].levels)
        weight = sum(by_source.values()) if slot.single else max(by_source.values())
        return any(statement.accepted for statement in group), slot.single and own in by_source, weight + small

    groups.sort(key=strength, reverse=True)
    if not slot.single or not groups:
        return [_filler(group, own) for group in groups]
    agreeing = {statement.source for statement in groups[0]}
    rivals = []
    for group in groups[1:] if own not in agreeing and not strength(groups[0])[0] else ():
        wider = slot.level == "specific" and group[0].levels != groups[0][0].levels
        if not wider and (others := [s for s in group if s.source not in agreeing and s.confidence >= _RIVAL]):
            agreeing.update(statement.source for statement in others)
            rivals.append(_filler(others, own, rival=True))
    return [_filler(groups[0], own), *rivals]


def _groups(statements: list[Statement]) -> list[list[Statement]]:
    groups: list[list[Statement]] = []
    by_word: dict[str, list[list[Statement]]] = {}
    for statement in statements:
        thing = statement.object
        keys = [""] if thing.type == "date" else _keys(thing)
        near = (group for key in keys for group in by_word.get(key, ()))
        group = next((group for group in near if _belongs(thing, group)), None)
        if group is None:
            groups.append(group := [])
            for key in keys:
                by_word.setdefault(key, []).append(group)
        group.append(statement)
    return groups


def _keys(thing: Thing) -> list[str]:
    """Things with no key in common are not the same."""
    capitals = "".join(filter(str.isupper, thing.name)).lower()
    return [
        name_key(thing.normalized),
        capitals,
        *(word for name in thing.names for word in words(name)[-1:] + words(name)[:1]),
    ]


def _belongs(thing: Thing, group: list[Statement]) -> bool:
    if thing.type == "date":
        return all(compatible(thing.normalized, other.object.normalized) for other in group)
    if any(thing.id == other.object.id for other in group):
        return True
    # Two people whom one passage keeps apart are two, though their names be alike.
    near = (other.object for other in group if other.object.id[0] == thing.id[0])
    apart = thing.type == "per" and any(abs(other.spot.start - thing.spot.start) < _NEAR for other in near)
    return name_key(thing.name) == name_key(group[0].object.name) or (not apart and same_thing(thing, group[0].object))


def _filler(group: list[Statement], own: str | None, *, rival: bool = False) -> Filler:
    def fullness(statement: Statement) -> tuple[bool, int]:
        thing = statement.object
        return statement.source == own, -thing.normalized.count("X") if thing.type == "date" else min(
            len(words(thing.name)), 2
        )

    shown = max(group, key=fullness)
    best = {shown.source: shown}
    for statement in group:
        best.setdefault(statement.source, statement)
    others = (span for statement in list(best.values())[1:_MOST_SOURCES] for span in statement.evidence)
    evidence = tuple(dict.fromkeys([*shown.evidence, shown.object.context, *others]))
    return Filler(shown.object, round(max(s.confidence for s in group), 3), evidence, len(best), rival)
