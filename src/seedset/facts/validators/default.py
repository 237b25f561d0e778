"""The default validator: the passage encoder's scores, calibrated, and patterns for what it has too few examples of."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import mul
from typing import NamedTuple, cast

from seedset.facts.encoder.reading import ENCODER_WEIGHTS, Reading
from seedset.facts.records import Claim, Mention, Passage
from seedset.facts.slots import RELATIONS
from seedset.facts.validators import ValidatorOptions, patterns

CALIBRATION = ENCODER_WEIGHTS.with_suffix(".json")

_BLANK_LINE = re.compile(r"\n\s*\n")
#: The encoder has seen few dates that end nothing, so an organisation's end needs a word for it, or a span of years.
_ENDING = re.compile(
    r"\b(?:dis(?:sol|band|contin|establ)|defunct|ceas|clos(?:ed|ing|ure)\b(?!\s+(?:at|above|below|up|higher|lower)\b)"
    r"|shut|bankrupt|liquidat|abolish|merg|absor|collaps|fold|end(?:ed|ing|s)\b|w[oi]und|broke|break|split|demise"
    r"|until|exist|active|operat|replac|supersed|succeed|renam|former)|\d\s*(?:[-–—]|to|and)\s*\w",
    re.IGNORECASE,
)
_LEAST_TYPE_CHANCE = 0.02
_SURE_PATTERN, _FLOOR, _DOUBT = 0.85, 0.55, 0.35
#: The encoder has seen enough of these to overrule a pattern.
_WELL_TAUGHT, _RULED_OUT = ("parent", "spouse", "employer", "school", "date_of_birth", "place_of_birth", "leader"), -4
#: A sentence that words one of these of a pair seldom means another of them too.
_RIVALS = (
    ("parent", "spouse", "sibling", "other_family"),
    ("place_of_birth", "place_of_death", "residence"),
    ("date_of_birth", "date_of_death"),
    ("date_founded", "date_dissolved"),
    ("school", "employer"),
    ("shareholder", "parent_organization", "member_of"),
)

Key = tuple[int, int, str]


class Signs(NamedTuple):
    """What a claim's confidence is a logistic function of."""

    encoder: float  # log-odds
    pattern: float  # the confidence of the pattern that matches, if any
    apart: bool  # The two entities share no sentence.
    crowded: bool
    overruled: bool  # A pattern puts the pair in a rival relation, or the sentence lacks the words for this one.
    bias: float = 1


class DefaultValidator:
    def __init__(self, options: ValidatorOptions) -> None:
        self._patterns = patterns.load(options)
        calibration = json.loads(CALIBRATION.read_bytes())
        self.threshold: float = calibration["threshold"]
        self._weights: dict[str, list[float]] = calibration["relations"]

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        return [self._claims(cast(Reading, passage)) for passage in passages]

    def _claims(self, reading: Reading) -> list[Claim]:
        claims = []
        for claim, signs in self.signs(reading):
            confidence = signs.pattern
            if weights := self._weights.get(claim.relation):
                confidence = bounded(1 / (1 + math.exp(-sum(map(mul, weights, signs)))), claim, signs)
            if confidence:
                claims.append(replace(claim, confidence=confidence))
        return claims

    def signs(self, reading: Reading) -> Iterator[tuple[Claim, Signs]]:
        """For each two entities and relation, the best claim and the signs for and against it."""
        odds: defaultdict[Key, float] = defaultdict(float)
        best: dict[Key, Claim] = {}
        for guess in sorted(reading.guesses(), key=lambda guess: -guess.chance):
            relation = RELATIONS[guess.relation]
            subject = _as_type(reading, guess.subject, relation.subjects)
            object_ = _as_type(reading, guess.object, relation.objects)
            if subject and object_:
                key = _key(claim := Claim(subject, object_, guess.relation, guess.chance))
                odds[key] += guess.chance / (1.001 - guess.chance) / (1 + relation.symmetric)
                best.setdefault(key, claim)
        (found,) = self._patterns.validate([reading])
        matched = {_key(claim): claim for claim in sorted(found, key=lambda claim: claim.confidence)}
        sentences = defaultdict(set)
        for mention in reading.mentions:
            sentences[mention.entity].add(mention.sentence)
        for key, claim in (best | matched).items():
            one, other = claim.subject.entity, claim.object.entity
            apart = sentences[one].isdisjoint(sentences[other])
            rivals = (rival for group in _RIVALS if claim.relation in group for rival in group)
            overruled = key not in matched and any(
                (one, other, r) in matched or (other, one, r) in matched for r in rivals
            )
            listed = reading.text.endswith(" and ", 0, max(claim.subject.start, claim.object.start))
            overruled |= claim.relation == "spouse" and listed and key not in matched
            if claim.relation == "date_dissolved" and key not in matched:
                overruled |= not _ENDING.search(reading.text, *reading.sentences[claim.object.sentence])
            pattern = claim.confidence if key in matched else 0
            yield (
                claim,
                Signs(math.log(odds[key] + 0.003), pattern, apart, apart and _crowded(reading, claim), overruled),
            )


def bounded(confidence: float, claim: Claim, signs: Signs) -> float:
    """Limits for what the calibration's encyclopedic documents have too little of, and other texts have much of."""
    taught = claim.relation in _WELL_TAUGHT and (claim.relation, claim.object.type) != ("employer", "gpe")
    if signs.pattern >= _SURE_PATTERN and not (taught and signs.encoder < _RULED_OUT):
        return max(confidence, _FLOOR)
    return confidence * _DOUBT if signs.crowded or signs.overruled else confidence


def _crowded(reading: Reading, claim: Claim) -> bool:
    """Whether the text has moved on by the later mention: to a new paragraph, or another of the earlier one's type."""
    earlier, later = sorted((claim.subject, claim.object), key=lambda mention: mention.start)
    before = [mention for mention in reading.spans if mention.start < later.start]
    last = max((mention.end for mention in before if mention.entity == earlier.entity), default=earlier.end)
    others = (m for m in before if m.sentence == later.sentence and m.type == earlier.type and m.entity != later.entity)
    return any(others) or bool(_BLANK_LINE.search(reading.text, last, later.start))


def _key(claim: Claim) -> Key:
    if claim.relation == "alternate_name":  # Both names are of one entity.
        return claim.subject.start, claim.object.start, claim.relation
    pair = claim.subject.entity, claim.object.entity
    return *((min(pair), max(pair)) if RELATIONS[claim.relation].symmetric else pair), claim.relation


def _as_type(reading: Reading, mention: Mention, types: tuple[str, ...]) -> Mention | None:
    """The mention as one of these types, if it may be. Only its relation may tell what an unknown name is."""
    if mention.type in types:
        return mention
    for value in reading.mentions:  # "Catholic" in "Catholic Church"
        inside = mention.start <= value.start and value.end <= mention.end
        if inside and value.type in types and value.type in ("religion", "politics"):
            return value
    likeliest = max(types, key=lambda type_: reading.chance_of(mention, type_))
    if mention.form != "value" and reading.chance_of(mention, likeliest) >= _LEAST_TYPE_CHANCE:
        return replace(mention, type=likeliest)
    return None


def load(options: ValidatorOptions) -> DefaultValidator:
    return DefaultValidator(options)
