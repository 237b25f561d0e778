"""`--method espresso`: the bootstrapping-based classifier of Sudo et al. 2016, section 4.2.2.

Seed patterns give each relation its first pairs, and Espresso grows them over the passages or over a ReVerb file.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from seedset.entities.spellings import fold
from seedset.facts.contexts import contexts
from seedset.facts.espresso import Embed, Harvest, Pair, bootstrap
from seedset.facts.matching import Sentence, sentences_of
from seedset.facts.records import Claim, Mention, Passage
from seedset.facts.slots import ENTITY_TYPES, RELATIONS
from seedset.facts.validators import ValidatorOptions
from seedset.facts.validators import patterns as seed_patterns
from seedset.models.encoder import load_encoder
from seedset.readers.patterns import pattern_tokens
from seedset.readers.reverb import read_reverb
from seedset.text.values import spot_values

_LEAST_SEED = 0.8  # the confidence of a pattern whose pairs are seeds
_MOST_LEARNED = 0.8  # Nothing learned is surer than a seed.
_KNOWN_ELSEWHERE = 0.4  # of a harvested pair that shares a sentence, but with no pattern between them


class _Corpus:
    """For each relation, its seeds, and how often each pair of its types occurs with each pattern."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[tuple[Pair, str]]] = defaultdict(Counter)
        self.seeds: defaultdict[str, set[Pair]] = defaultdict(set)

    def add_seed(self, relation: str, pair: Pair) -> None:
        self.seeds[relation] |= {pair, pair[::-1]} if RELATIONS[relation].symmetric else {pair}


class EspressoValidator:
    threshold = 0.5

    def __init__(self, seeds: seed_patterns.PatternValidator, reverb: Path | None, embed: Embed) -> None:
        self._seeds, self._reverb, self._embed = seeds, reverb, embed
        #: What the last call to `validate` had learned, by relation.
        self.harvests: dict[str, Harvest] = {}

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        found = self._seeds.validate(passages)
        candidates = defaultdict(list)
        corpus = _Corpus()
        for passage, claims in zip(passages, found, strict=True):
            names = {mention: passage.name(mention) for mention in passage.mentions}
            for claim in claims:
                if claim.confidence >= _LEAST_SEED:
                    corpus.add_seed(claim.relation, (names[claim.subject], names[claim.object]))
            for subject, object_, patterns in (
                found for sentence in sentences_of(passage) for found in contexts(sentence)
            ):
                pair = names[subject], names[object_]
                for relation in _relations(subject.type, object_.type):
                    corpus.counts[relation].update((pair, pattern) for pattern in patterns)
                    candidates[relation].append((claims, subject, object_, pair, patterns))

        self.harvests, known = self._from_reverb if self._reverb else (self._harvest(corpus), {})
        for relation, harvest in self.harvests.items():
            rows = candidates[relation]
            confidences = self._confidences(harvest, [row[3:] for row in rows])
            for (claims, subject, object_, pair, _), confidence in zip(rows, confidences, strict=True):
                if relation in known and (fold(pair[0]), fold(pair[1])) in known[relation]:
                    confidence = max(confidence, _KNOWN_ELSEWHERE)
                if confidence:
                    claims.append(Claim(subject, object_, relation, confidence))
        return [_surest(claims) for claims in found]

    def _harvest(self, corpus: _Corpus) -> dict[str, Harvest]:
        return {
            relation: bootstrap(corpus.counts[relation], seeds, self._embed, instances_per_round=20 + len(seeds) // 10)
            for relation, seeds in sorted(corpus.seeds.items())
        }

    def _confidences(self, harvest: Harvest, rows: Sequence[tuple[Pair, tuple[str, ...]]]) -> list[float]:
        """A pair is as sure as its best learned pattern, and half as sure if the ranker would have discarded it."""
        learned = harvest.patterns
        best = np.array([max((learned[p].precision for p in found if p in learned), default=0.0) for _, found in rows])
        matched = np.flatnonzero(best)
        if len(matched) and harvest.instances:
            kept = harvest.similarity([*harvest.instances, *(rows[at][0] for at in matched)], self._embed)
            best[matched[kept[len(harvest.instances) :] < kept[: len(harvest.instances)].min() - 1e-6]] /= 2
        return np.minimum(best, _MOST_LEARNED).tolist()

    @cached_property
    def _from_reverb(self) -> tuple[dict[str, Harvest], dict[str, set[Pair]]]:
        """The harvests, and all pairs that they hold, folded."""
        assert self._reverb
        corpus = _Corpus()
        readings = lru_cache(maxsize=2**20)(self._readings)
        for first, words, second, sentences in read_reverb(self._reverb):
            if (first_types := _types(first)) and (second_types := _types(second)):
                for relation, forward, pattern, is_seed in readings(first_types, words, second_types):
                    pair = (first, second) if forward else (second, first)
                    corpus.counts[relation][pair, pattern] += sentences
                    if is_seed:
                        corpus.add_seed(relation, pair)
        harvests = self._harvest(corpus)
        held = {name: (*corpus.seeds[name], *harvest.instances) for name, harvest in harvests.items()}
        return harvests, {name: {(fold(a), fold(b)) for a, b in pairs} for name, pairs in held.items()}

    def _readings(
        self, first_types: tuple[str, ...], words: str, second_types: tuple[str, ...]
    ) -> list[tuple[str, bool, str, bool]]:
        """Each relation that a triple's types allow, with its direction, its pattern and whether a seed matches."""
        text = f"X {words} Y"
        mentions = [Mention(0, 1, kind, 0, 0) for kind in first_types]
        mentions += [Mention(len(text) - 1, len(text), kind, 0, 1) for kind in second_types]
        claims = self._seeds.match(Sentence(text, (0, len(text)), mentions))
        seeded = {(claim.relation, claim.subject.entity == 0) for claim in claims if claim.confidence >= _LEAST_SEED}
        middle = " ".join(word for _, word in pattern_tokens(words))
        allowed = {(name, True) for a in first_types for b in second_types for name in _relations(a, b)}
        allowed |= {(name, False) for a in first_types for b in second_types for name in _relations(b, a)}
        return [
            (name, forward, f"$ARG1 {middle} $ARG2" if forward else f"$ARG2 {middle} $ARG1", (name, forward) in seeded)
            for name, forward in sorted(allowed)
        ]


@cache
def _relations(subject_type: str, object_type: str) -> tuple[str, ...]:
    """Those that can hold between two different things of these types."""
    fitting = (name for name, r in RELATIONS.items() if subject_type in r.subjects and object_type in r.objects)
    return tuple(name for name in fitting if name != "alternate_name")


@lru_cache(maxsize=2**20)
def _types(argument: str) -> tuple[str, ...]:
    """What a ReVerb argument may be: a value, any kind of name, or nothing that a slot takes."""
    values = [value for value in spot_values(argument) if value.end == len(argument)]
    if values and argument[: values[0].start].strip().lower() in ("", "a", "an", "the"):
        return (values[0].type,)
    return ENTITY_TYPES if argument.removeprefix("the ")[:1].isupper() else ()


def _surest(claims: Iterable[Claim]) -> list[Claim]:
    ordered = sorted(claims, key=lambda claim: claim.confidence)
    return list({(claim.subject, claim.object, claim.relation): claim for claim in ordered}.values())


def load(options: ValidatorOptions) -> EspressoValidator:
    reverb = Path(options.reverb) if options.reverb else None
    return EspressoValidator(seed_patterns.load(options), reverb, lambda texts: load_encoder().static(texts))
