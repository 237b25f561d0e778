"""Espresso (Pantel and Pennacchiotti 2006) with the similarity ranker of Phi and Matsumoto 2016.

It starts from some pairs in a relation. Each round finds the patterns that go with the known pairs, then the pairs
that go with those patterns, and keeps the ones whose word vectors differ as the known pairs' do.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from seedset.models.encoder import unit

Pair = tuple[str, str]
#: Texts to their [text, dim] vectors, such as `Encoder.static`.
Embed = Callable[[Sequence[str]], np.ndarray]

_CONTENT_WORD = re.compile(r"(?<![<$\w])(?!(?:and|the|for|was|are|with|from)\b)[^\W\d]{3}")
_LEAST_GENERIC = 0.5  # the precision that a pattern with no content word needs


class LearnedPattern(NamedTuple):
    reliability: float
    #: The share of its pairs that are seeds, a little shrunk: a lower bound on how often it is right.
    precision: float


class Instance(NamedTuple):
    round: int
    reliability: float
    similarity: float
    patterns: tuple[str, ...]  # the learned patterns that it matches


@dataclass(frozen=True)
class Harvest:
    patterns: dict[str, LearnedPattern]  # the most reliable first
    instances: dict[Pair, Instance]  # in the order of acceptance, without the seeds
    direction: np.ndarray  # the mean of the seeds' offsets

    def similarity(self, pairs: Sequence[Pair], embed: Embed) -> np.ndarray:
        """SIM(i): each pair's mean cosine to the seeds."""
        return offsets(pairs, embed) @ self.direction


def offsets(pairs: Sequence[Pair], embed: Embed) -> np.ndarray:
    """[pair, dim]: the unit vector from the subject to the object."""
    return unit(embed([second for _, second in pairs]) - embed([first for first, _ in pairs]))


def bootstrap(
    counts: Counter[tuple[Pair, str]],
    seeds: Iterable[Pair],
    embed: Embed,
    *,
    rounds: int = 5,
    patterns_per_round: int = 10,
    instances_per_round: int = 20,
) -> Harvest:
    """Grow a relation from its seeds, given how often each pair occurs with each pattern."""
    seeds = sorted(set(seeds))
    if not seeds:
        return Harvest({}, {}, np.zeros(0))
    pairs = sorted({pair for pair, _ in counts}.union(seeds))
    names = sorted({pattern for _, pattern in counts})
    row_of = {pair: row for row, pair in enumerate(pairs)}
    weights = _association(counts, row_of, {name: column for column, name in enumerate(names)})  # [pair, pattern]
    matches = (weights > 0).astype(float)

    is_seed = np.zeros(len(pairs))
    is_seed[[row_of[seed] for seed in seeds]] = 1
    matched = matches.sum(0)
    precision = is_seed @ matches / (matched + 1)
    # Generic patterns, such as "$ARG1 and $ARG2", go with the pairs of every relation, and make a harvest drift.
    generic = np.array([not _CONTENT_WORD.search(name) for name in names], bool) & (precision < _LEAST_GENERIC)
    reliability = is_seed.copy()
    total = offsets(seeds, embed).sum(0)
    harvest = Harvest({}, {}, total / len(seeds))
    trust = np.zeros(len(names))
    for number in range(1, rounds + 1):
        known = reliability > 0
        # A pattern of one pair alone can find no other. Among many seeds, one that a single seed vouches for is noise.
        useful = ~generic & (matched > 1) & (known @ matches >= (2 if len(seeds) > 20 else 1))
        scores = reliability @ weights / known.sum() * useful
        chosen = _best(scores, number * patterns_per_round)
        if not len(chosen):
            break
        trust[:] = 0
        trust[chosen] = scores[chosen] / scores.max()

        scores = weights @ trust / len(chosen) * ~known
        shortlist = _best(scores, 2 * instances_per_round)
        if not len(shortlist):
            break
        vectors = offsets([pairs[row] for row in shortlist], embed)
        similarity = vectors @ total / known.sum()
        for at in np.argsort(-similarity, kind="stable")[:instances_per_round]:
            row = shortlist[at]
            reliability[row] = scores[row]
            total = total + vectors[at]
            columns = weights.indices[weights.indptr[row] : weights.indptr[row + 1]]
            found_by = tuple(names[column] for column in columns if trust[column])
            harvest.instances[pairs[row]] = Instance(number, float(scores[row]), float(similarity[at]), found_by)
    for column in _best(trust, len(trust)):
        harvest.patterns[names[column]] = LearnedPattern(float(trust[column]), float(precision[column]))
    return harvest


def _association(
    counts: Counter[tuple[Pair, str]], row_of: dict[Pair, int], column_of: dict[str, int]
) -> sparse.csr_array:
    """PMI / max PMI, with Pantel and Ravichandran's discount for rare events.

    The logarithm is of 1 + the ratio. In a small corpus a good pattern can hold most of the pairs, and so have no PMI.
    """
    shape = len(row_of), len(column_of)
    places = [row_of[pair] for pair, _ in counts], [column_of[pattern] for _, pattern in counts]
    table = sparse.csr_array((np.array(list(counts.values()), float), places), shape).tocoo()
    of_pair, of_pattern = table.sum(1)[table.row], table.sum(0)[table.col]
    rarer = np.minimum(of_pair, of_pattern)
    pmi = (
        np.log1p(table.data * table.sum() / (of_pair * of_pattern))
        * table.data
        / (table.data + 1)
        * rarer
        / (rarer + 1)
    )
    return sparse.csr_array((pmi / pmi.max(initial=1e-9), (table.row, table.col)), shape)


def _best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest scores above zero."""
    places = np.flatnonzero(scores > 0)
    return places[np.argsort(-scores[places], kind="stable")[:count]]
