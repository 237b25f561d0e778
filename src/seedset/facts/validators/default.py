"""The default validator: the passage encoder's scores, calibrated, and patterns for what it has too few examples of."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from seedset.facts.reading import ENCODER_WEIGHTS, Reading
from seedset.facts.records import Claim, Mention, Passage
from seedset.facts.slots import RELATIONS
from seedset.facts.validators import ValidatorOptions, patterns

CALIBRATION = ENCODER_WEIGHTS.with_suffix(".json")

_LEAST_TYPE_CHANCE = 0.02

Key = tuple[int, int, str]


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
            if weights := self._weights.get(claim.relation):
                logit = sum(weight * sign for weight, sign in zip(weights, signs, strict=True))
                claims.append(replace(claim, confidence=1 / (1 + math.exp(-logit))))
            elif signs[1]:
                claims.append(claim)
        return claims

    def signs(self, reading: Reading) -> Iterator[tuple[Claim, tuple[float, ...]]]:
        """For each pair of entities and relation, the best claim and what its confidence is a logistic function of."""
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
        matched = {
            _key(claim): claim for claim in sorted(self._patterns.validate([reading])[0], key=lambda c: c.confidence)
        }
        for key, claim in (best | matched).items():
            apart = claim.subject.sentence != claim.object.sentence
            yield claim, (math.log(odds[key] + 0.003), claim.confidence if key in matched else 0, apart, 1)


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
