"""`--method espresso`: the bootstrapping-based classifier of Sudo et al. 2016, section 4.2.2.

Seed patterns give each relation its first pairs, and Espresso grows them over the workspace or over a ReVerb file.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seedset.entities.spellings import fold
from seedset.facts.knowledge.guard import denied
from seedset.facts.patterns.contexts import contexts
from seedset.facts.patterns.espresso import Embed, Harvest, Pair, bootstrap
from seedset.facts.patterns.matching import Sentence, sentences_of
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


class _Candidate(NamedTuple):
    passage: int
    subject: Mention
    object: Mention
    pair: Pair
    patterns: tuple[str, ...]


class EspressoValidator:
    """It learns once: from the ReVerb file, else from the workspace, else from the first passages that it is given."""

    threshold = 0.5

    def __init__(self, options: ValidatorOptions, embed: Embed) -> None:
        self._options, self._embed = options, embed
        self._seeds = seed_patterns.load(options)
        self.harvests: dict[str, Harvest] | None = None
        self._known: dict[str, set[Pair]] = {}  # a ReVerb file's pairs, folded

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        if not passages:
            return []
        if self.harvests is None:
            self.harvests = self._learn(passages)
        found = self._seeds.validate(passages)
        for relation, candidates in _candidates(passages).items():
            if harvest := self.harvests.get(relation):
                known = self._known.get(relation)
                for candidate, confidence in zip(candidates, self._confidences(harvest, candidates), strict=True):
                    if known and tuple(map(fold, candidate.pair)) in known:
                        confidence = max(confidence, _KNOWN_ELSEWHERE)
                    if confidence:
                        found[candidate.passage].append(
                            Claim(candidate.subject, candidate.object, relation, confidence)
                        )
        return [_surest(claims) for claims in found]

    def _learn(self, passages: Sequence[Passage]) -> dict[str, Harvest]:
        reverb, background = self._options.reverb, self._options.background
        corpus = (
            self._from_reverb(Path(reverb)) if reverb else self._from_text(background() if background else passages)
        )
        harvests = {}
        for relation, seeds in sorted(corpus.seeds.items()):
            harvest = bootstrap(corpus.counts[relation], seeds, self._embed, instances_per_round=20 + len(seeds) // 10)
            harvests[relation] = harvest
            if reverb:
                self._known[relation] = {(fold(a), fold(b)) for a, b in (*seeds, *harvest.instances)}
        return harvests

    def _confidences(self, harvest: Harvest, candidates: Sequence[_Candidate]) -> list[float]:
        """A pair is as sure as its best learned pattern, and half as sure if the ranker would have discarded it."""
        learned = harvest.patterns
        best = np.array(
            [max((learned[p].precision for p in c.patterns if p in learned), default=0.0) for c in candidates]
        )
        matched = np.flatnonzero(best).tolist()
        if matched and harvest.instances:
            least = harvest.similarity(list(harvest.instances), self._embed).min() - 1e-6
            similarity = harvest.similarity([candidates[at].pair for at in matched], self._embed)
            best[matched] *= np.where(similarity < least, 0.5, 1)
        return np.minimum(best, _MOST_LEARNED).tolist()

    def _from_text(self, passages: Sequence[Passage]) -> _Corpus:
        corpus = _Corpus()
        for passage, claims in zip(passages, self._seeds.validate(passages), strict=True):
            for claim in claims:
                if claim.confidence >= _LEAST_SEED and not denied(passage, claim):
                    corpus.add_seed(claim.relation, (passage.name(claim.subject), passage.name(claim.object)))
        for relation, candidates in _candidates(passages).items():
            corpus.counts[relation].update((c.pair, pattern) for c in candidates for pattern in c.patterns)
        return corpus

    def _from_reverb(self, path: Path) -> _Corpus:
        corpus = _Corpus()
        readings = lru_cache(maxsize=2**20)(self._readings)
        for first, words, second, sentences in read_reverb(path):
            if (first_types := _types(first)) and (second_types := _types(second)):
                for relation, forward, pattern, is_seed in readings(first_types, words, second_types):
                    pair = (first, second) if forward else (second, first)
                    corpus.counts[relation][pair, pattern] += sentences
                    if is_seed:
                        corpus.add_seed(relation, pair)
        return corpus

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


def _candidates(passages: Sequence[Passage]) -> dict[str, list[_Candidate]]:
    """For each relation, the nearby mentions of its types."""
    candidates = defaultdict(list)
    for number, passage in enumerate(passages):
        name = cache(passage.name)
        for sentence in sentences_of(passage):
            for subject, object_, patterns in contexts(sentence):
                for relation in _relations(subject.type, object_.type):
                    pair = name(subject), name(object_)
                    candidates[relation].append(_Candidate(number, subject, object_, pair, patterns))
    return candidates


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
    return EspressoValidator(options, lambda texts: load_encoder().static(texts))
