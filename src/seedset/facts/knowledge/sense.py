"""Common sense about statements: what follows from them, and which of them cannot all be true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from seedset.facts.knowledge.statements import Statement
from seedset.facts.slots import RELATIONS
from seedset.text.dates import precedes

_KINSHIP = ("parent", "spouse", "sibling", "other_family")
_ONE_WAY = ("parent", "parent_organization", "founder", "member_of")
_LIFE_EVENTS = ("date_of_birth", "date_of_death", "place_of_birth", "place_of_death")
_SPANS = {"date_of_birth": "date_of_death", "date_founded": "date_dissolved"}
_INFERRED = 0.9  # how often a rule holds when its premises do
_PREMISE = 0.5


def reasoned(statements: Iterable[Statement]) -> list[Statement]:
    """One source's statements without the nonsense and with what they imply, symmetric ones both ways round."""
    stated = sensible(statements)
    every = sensible([*_without_past_ages(stated), *_implied(stated)])
    return every + [statement.mirrored() for statement in every if _symmetric(statement)]


def sensible(statements: Iterable[Statement]) -> list[Statement]:
    """The statements, surest first, that no surer one contradicts."""
    kept = []
    about: defaultdict[tuple[str, int], list[Statement]] = defaultdict(list)
    for statement in sorted(statements, key=lambda statement: -statement.confidence):
        rivals = about[statement.subject.id] + about[statement.object.id]
        if not any(_clash(statement, other) for other in rivals):
            kept.append(statement)
            about[statement.subject.id].append(statement)
            about[statement.object.id].append(statement)
    return kept


def _clash(new: Statement, old: Statement) -> bool:
    pair, other = (new.subject.id, new.object.id), (old.subject.id, old.object.id)
    if new.relation == old.relation:
        if new.relation in _LIFE_EVENTS and pair[0] != other[0]:  # One sentence's death is seldom two people's.
            return pair[1] == other[1] and new.evidence[0] == old.evidence[0] and new.confidence < old.confidence - 0.2
        return new.relation in _ONE_WAY and pair == other[::-1]
    if new.relation in _KINSHIP and old.relation in _KINSHIP:
        return set(pair) == set(other) and {new.relation, old.relation} != {"spouse", "other_family"}  # Cousins marry.
    for start, end in ((new, old), (old, new)):
        if pair[0] == other[0] and _SPANS.get(start.relation) == end.relation:
            return pair == other or precedes(end.object.normalized, start.object.normalized)
    return False


def _without_past_ages(statements: list[Statement]) -> Iterator[Statement]:
    """A life tells many ages. Of one that has ended, only the last is the person's."""
    years = {
        (s.subject.id, s.relation): int(s.object.normalized[:4])
        for s in reversed(statements)
        if s.object.type == "date" and s.confidence >= _PREMISE and s.object.normalized[:4].isdecimal()
    }
    for statement in statements:
        born, died = (years.get((statement.subject.id, name)) for name in ("date_of_birth", "date_of_death"))
        if (
            statement.relation != "age"
            or not (born and died)
            or statement.object.normalized in (str(died - born), str(died - born - 1))
        ):
            yield statement


def _implied(statements: list[Statement]) -> Iterator[Statement]:
    siblings, children = defaultdict(list), defaultdict(list)
    for statement in statements:
        if statement.relation == "leader":
            yield replace(statement.mirrored(), relation="employer", confidence=statement.confidence * _INFERRED)
        elif statement.relation == "sibling" and statement.confidence >= _PREMISE:
            siblings[statement.object.id].append(statement)
            siblings[statement.subject.id].append(statement.mirrored())
        elif statement.relation == "parent" and statement.confidence >= _PREMISE:
            children[statement.object.id].append(statement)
    for group in (*siblings.values(), *children.values()):
        for at, one in enumerate(group):
            yield from (_joined(one, other, "sibling") for other in group[:at] if one.subject.id != other.subject.id)
    for child in (statement for group in children.values() for statement in group):
        others = (sibling for sibling in siblings.get(child.subject.id, ()) if sibling.subject.id != child.object.id)
        yield from (_joined(sibling, child.mirrored(), "parent") for sibling in others)


def _joined(one: Statement, other: Statement, relation: str) -> Statement:
    """The relation between the subjects of two statements that have one object."""
    evidence = tuple(dict.fromkeys(other.evidence + one.evidence))
    confidence = one.confidence * other.confidence * _INFERRED
    return Statement(one.subject, relation, other.subject, confidence, evidence, one.source)


def _symmetric(statement: Statement) -> bool:
    relation = RELATIONS.get(statement.relation)
    return bool(relation and relation.symmetric and relation.name != "alternate_name")
