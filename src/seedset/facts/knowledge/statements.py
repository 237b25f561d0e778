"""From a validator's claims about mentions to what a source states about entities."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from seedset.entities.linking import Naming, link
from seedset.entities.names import name_key, occurrences, same_name, shortens, surname, words
from seedset.facts.encoder.reading import Reading
from seedset.facts.knowledge.gazetteer import CITY, COUNTRY, Gazetteer, country_name
from seedset.facts.knowledge.guard import denied
from seedset.facts.records import Claim, Mention
from seedset.facts.slots import RELATIONS, SLOTS
from seedset.results import Evidence
from seedset.text.dates import normalize_date
from seedset.text.values import spot_values

PLACE_RELATIONS = frozenset(slot.relation.name for slot in SLOTS.values() if slot.level)

_COMMA = re.compile(r"\s*,\s*")
_LEAD, _OPENING = 200, 50  # characters of a document, and of a sentence, that name what it is about
_ALIAS = 0.5  # the confidence from which two names are taken for one entity


@dataclass(frozen=True, slots=True)
class Thing:
    """An entity or a value, as one source has it."""

    id: tuple[str, int]  # the source's fingerprint, and where the thing is first mentioned
    name: str
    names: tuple[str, ...]
    type: str
    value: bool
    spot: Evidence  # where the source gives that name
    context: Evidence  # the sentence around it

    @property
    def normalized(self) -> str:
        if self.type == "date":
            return normalize_date(self.name)
        if self.value:
            return next((value.normalized for value in spot_values(self.name)), self.name)
        return (self.type == "gpe" and country_name(self.name)) or self.name


@dataclass(frozen=True, slots=True)
class Statement:
    subject: Thing
    relation: str
    object: Thing
    confidence: float
    evidence: tuple[Evidence, ...]
    source: str  # its fingerprint
    levels: frozenset[str] = frozenset()  # of a place
    outer: bool = False  # a place that only says where a smaller one is: "Norway" in "Bergen, Norway"
    accepted: bool = False  # by a person

    def mirrored(self) -> "Statement":
        return replace(self, subject=self.object, object=self.subject, evidence=self.evidence[::-1])


@dataclass
class Account:
    """The passages that were read of one source, in order, and their claims."""

    readings: Sequence[Reading]
    claims: Sequence[Sequence[Claim]]
    gazetteer: Gazetteer

    @cached_property
    def things(self) -> dict[tuple[int, int], Thing]:
        """The entity of every name, by the passage's number and the name's start in it."""
        namings = {
            (number, mention.start): Naming(
                reading.offset + mention.start,
                reading.spelling(mention),
                mention.type,
                (number, mention.entity),
                reading.offset + reading.sentences[mention.sentence][0],
            )
            for number, reading in enumerate(self.readings)
            for mention in reading.mentions
            if mention.form == "name"
        }
        aliases = [
            (namings[number, claim.subject.start], namings[number, claim.object.start])
            for number, claims in enumerate(self.claims)
            for claim in claims
            if claim.relation == "alternate_name" and claim.confidence >= _ALIAS
            if claim.subject.form == claim.object.form == "name"
        ]
        entities, things = link(list(namings.values()), aliases), {}
        for entity in set(entities.values()):
            best = entity.best
            reading = self.readings[best.cluster[0]]
            mention = next(m for m in reading.mentions if m.form == "name" and reading.offset + m.start == best.start)
            thing = _thing(reading, mention)
            first = thing.id[0], entity.namings[0].start
            things[entity] = replace(thing, id=first, names=tuple(entity.names), type=entity.type)
        return {place: things[entities[naming]] for place, naming in namings.items()}

    def thing(self, number: int, mention: Mention) -> Thing | None:
        """What a mention stands for. An anaphor goes with the last name of its entity, and without one is nothing."""
        reading = self.readings[number]
        if mention.form == "value":
            return _thing(reading, mention)
        names = [m for m in reading.mentions if m.entity == mention.entity and m.form == "name"]
        if not names:
            return None
        name = max(names, key=lambda name: (name.start <= mention.start, name.start))
        return replace(self.things[number, name.start], type=mention.type)

    def statements(self, least: float) -> list[Statement]:
        """What the source asserts with at least this confidence."""
        found: list[Statement] = []
        for number, (reading, claims) in enumerate(zip(self.readings, self.claims, strict=True)):
            for claim in claims:
                if claim.confidence >= least and _well_typed(claim) and not _denied(reading, claim):
                    found += self._stated(number, claim)
        return found + list(self._acronyms())

    def _stated(self, number: int, claim: Claim) -> Iterator[Statement]:
        reading = self.readings[number]
        subject, object_ = self.thing(number, claim.subject), self.thing(number, claim.object)
        if not subject or not object_:
            return
        if _in_passing(reading, claim.subject, claim.object, subject) or _in_passing(
            reading, claim.object, claim.subject, object_
        ):
            return
        evidence = tuple(dict.fromkeys(_sentence(reading, mention) for mention in (claim.object, claim.subject)))
        statement = Statement(subject, claim.relation, object_, claim.confidence, evidence, subject.id[0])
        if claim.relation == "alternate_name":
            for mention in (claim.subject, claim.object):
                if mention.form == "name":
                    yield replace(statement, object=_thing(reading, mention))
        elif claim.relation in PLACE_RELATIONS:
            for depth, place in self._address(reading, claim.object):
                if thing := self.thing(number, place):
                    yield replace(
                        statement, object=thing, levels=self.gazetteer.levels_at(reading, place), outer=depth > 0
                    )
        elif subject.id != object_.id and (subject.type == "per" or name_key(subject.name) != name_key(object_.name)):
            yield statement

    def _address(self, reading: Reading, place: Mention) -> list[tuple[int, Mention]]:
        """The place and those that commas put around it, each with the number of smaller places before it."""
        places = [m for m in reading.spans if m.type == "gpe" or m.start == place.start]

        def holds(outer: Mention, inner: Mention) -> bool:
            if not _COMMA.fullmatch(reading.text, inner.end, outer.start):
                return False
            levels = self.gazetteer.levels_at
            return levels(reading, outer) != CITY and levels(reading, inner) != COUNTRY

        first = last = at = next((n for n, m in enumerate(places) if m.start == place.start), -1)
        if at < 0:
            return [(0, place)]
        places[at] = place
        while first and holds(places[first], places[first - 1]):
            first -= 1
        while last + 1 < len(places) and holds(places[last + 1], places[last]):
            last += 1
        return list(enumerate(places[first : last + 1]))

    def _acronyms(self) -> Iterator[Statement]:
        seen: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        for number, reading in enumerate(self.readings):
            for mention in (m for m in reading.mentions if m.form == "name" and m.type == "org"):
                thing, spelling = self.things[number, mention.start], reading.spelling(mention)
                if shortens(spelling, thing.name, person=False) and name_key(spelling) not in seen[thing.id]:
                    seen[thing.id].add(name_key(spelling))
                    for alias in (_thing(reading, mention), thing):
                        yield Statement(
                            thing, "alternate_name", alias, 0.9, (_sentence(reading, mention),), thing.id[0]
                        )


def same_thing(one: Thing, other: Thing) -> bool:
    """Whether two answers to one question name the same thing, as far as their names tell."""
    if one.id == other.id:
        return True
    if one.value or other.value or one.type == other.type == "gpe":
        return name_key(one.normalized) == name_key(other.normalized)
    person = one.type == other.type == "per"
    if any(same_name(a, b, person=person) for a in full_names(one) for b in full_names(other)):
        return True
    return shortens(one.name, other.name, person=person) or shortens(other.name, one.name, person=person)


def full_names(thing: Thing) -> list[str]:
    """The names that mean the thing outside its source too, which a surname alone does not."""
    return [name for name in thing.names if name == thing.name or thing.type != "per" or len(words(name)) > 1]


def _denied(reading: Reading, claim: Claim) -> bool:
    """A claim across sentences also falls if either sentence denies it of whoever stands in the absent one's place."""
    variants = [claim]
    if claim.subject.sentence != claim.object.sentence:
        for mention in (m for m in reading.spans if m not in (claim.subject, claim.object)):
            if mention.sentence == claim.object.sentence and mention.type == claim.subject.type:
                variants.append(replace(claim, subject=mention))
            elif mention.sentence == claim.subject.sentence and mention.type == claim.object.type:
                variants.append(replace(claim, object=mention))
    return any(denied(reading, variant) for variant in variants)


def _in_passing(reading: Reading, mention: Mention, other: Mention, thing: Thing) -> bool:
    """Whether a claim rests on a person who was only named in passing, in some sentence before it.

    Deep in a document, "he" is likelier to be someone whom the passage does not name.
    """
    if (
        not reading.offset
        or mention.type != "per"
        or occurrences(surname(thing.name) or thing.name, reading.window.source.text[:_LEAD])
    ):
        return False
    if mention.form == "name" and mention.sentence == other.sentence:
        return False
    names = [m for m in reading.spans if m.entity == mention.entity and m.form == "name" and m.start <= mention.start]
    if not names or names[-1].sentence == other.sentence:
        return False
    name = names[-1]
    follows = any(m.sentence == name.sentence and m.type == "per" and m.start < name.start for m in reading.spans)
    return follows or name.start - reading.sentences[name.sentence][0] > _OPENING


def _well_typed(claim: Claim) -> bool:
    """A relation that a user taught has no types to check."""
    relation = RELATIONS.get(claim.relation)
    return not relation or (claim.subject.type in relation.subjects and claim.object.type in relation.objects)


def _thing(reading: Reading, mention: Mention) -> Thing:
    name, spot = reading.spelling(mention), _evidence(reading, mention.start, mention.end)
    place = reading.window.source.fingerprint, spot.start if mention.form == "name" else -spot.end
    return Thing(place, name, (name,), mention.type, mention.form == "value", spot, _sentence(reading, mention))


def _sentence(reading: Reading, mention: Mention) -> Evidence:
    start, end = reading.sentences[mention.sentence]
    return _evidence(reading, min(start, mention.start), max(end, mention.end))


def _evidence(reading: Reading, start: int, end: int) -> Evidence:
    return reading.window.source.span(reading.offset + start, reading.offset + end)
