"""Ranking by kernel ridge regression that learns from its own best guesses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from seedset.models.encoder import unit

View: TypeAlias = np.ndarray | sparse.csr_array  # [term, feature], with rows of length 1


@dataclass(frozen=True)
class Labels:
    """What is known of some terms: 1 for a member of a list and 0 for not, and how much that counts."""

    terms: np.ndarray
    targets: np.ndarray  # [term, list]
    weights: np.ndarray

    @classmethod
    def of(cls, members: Sequence[np.ndarray], others: np.ndarray, weight: float) -> "Labels":
        """Each list's members are the other lists' negatives, and `others` are in none."""
        terms = np.unique(np.concatenate([*members, others])).astype(np.int64)
        targets = np.array([np.isin(terms, found) for found in members], np.float32).T
        return cls(terms, targets, np.full(len(terms), weight, np.float32))

    def __or__(self, weaker: "Labels") -> "Labels":
        new = ~np.isin(weaker.terms, self.terms)
        return Labels(
            np.r_[self.terms, weaker.terms[new]],
            np.r_[self.targets, weaker.targets[new]],
            np.r_[self.weights, weaker.weights[new]],
        )


@dataclass(frozen=True)
class Schedule:
    rounds: tuple[int, ...]  # how many guesses each list learns from, round by round
    ridge: float
    guess_weight: float  # beside a seed's 1
    rivalry: float  # how much of the best other list's score counts against a term
    centrality: float  # how much nearness to a list's centre counts, beside the regression
    midpoint: float  # the raw score at which a term is as likely in a list as out of it
    background_weight: float = 0.05  # of a random term, taken to be in no list
    least_guess: float = 0.2  # as a share of the list's best score
    memory: float = 0.3  # how much of the last round's scores carry over, which slows drift


class Kernel:
    """The weighted mean of the views' cosines."""

    def __init__(self, views: Mapping[str, View], weights: Mapping[str, float]) -> None:
        total = sum(weights[name] for name in views)
        scaled = [view * np.float32(np.sqrt(weights[name] / total)) for name, view in views.items()]
        self._blocks = [
            np.hstack([view for view in scaled if isinstance(view, np.ndarray)], dtype=np.float32),
            sparse.hstack([view for view in scaled if not isinstance(view, np.ndarray)], "csr", np.float32),
        ]

    def fit(self, labels: Labels, ridge: float) -> np.ndarray:
        """[term, list]: scores. A labelled term's score is what the others predict for it (leave-one-out)."""
        rows = [block[labels.terms] for block in self._blocks]
        inverse = solve(rows, ridge / labels.weights)
        dual = inverse @ labels.targets
        scores = np.add(*(block @ (part.T @ dual) for block, part in zip(self._blocks, rows, strict=True)))
        scores[labels.terms] = labels.targets - dual / np.diag(inverse)[:, None]
        return scores


def solve(blocks: Sequence[View], penalties: np.ndarray) -> np.ndarray:
    """The inverse of the blocks' summed Gram matrices, with the penalties on its diagonal."""
    gram = np.diag(penalties)
    for block in blocks:
        gram = gram + block @ block.T
    return np.linalg.inv(gram)


def margins(scores: np.ndarray, rivalry: float) -> np.ndarray:
    """Each score, less a share of the best positive score that the term has for another list."""
    if scores.shape[1] == 1:
        return scores.copy()
    ordered = np.sort(np.c_[scores, np.zeros((len(scores), 2), scores.dtype)], axis=1)
    best, second = ordered[:, -1:], ordered[:, -2:-1]
    return scores - rivalry * np.where(scores == best, second, best)


def self_train(
    kernel: Kernel,
    coarse: np.ndarray,
    seeds: Sequence[np.ndarray],
    negatives: Sequence[np.ndarray],
    background: np.ndarray,
    prior: np.ndarray,
    schedule: Schedule,
) -> np.ndarray:
    """[term, list]: scores from 0 to 1, roughly the chance that each term is in each list.

    Each round guesses the members afresh from leave-one-out scores, so an early mistake can drop out again. A linear
    score is highest for outliers, so it is mixed with nearness to the list's centre in one `coarse` view.
    """
    none = background[:0]
    known = Labels.of(seeds, np.concatenate(negatives), 1)
    random = Labels.of([none] * len(seeds), background, schedule.background_weight)
    guesses = [none] * len(seeds)
    average = None
    for size in (*schedule.rounds, 0):
        labels = known | Labels.of(guesses, none, schedule.guess_weight) | random
        scores = kernel.fit(labels, schedule.ridge)
        typical = (scores[labels.terms] * labels.targets).sum(0) / labels.targets.sum(0)
        nearness = coarse @ unit((labels.targets.T * labels.weights) @ coarse[labels.terms]).T
        scores = margins(scores / np.sqrt(np.maximum(typical, 0.1)), schedule.rivalry)
        scores += schedule.centrality * (margins(nearness, 0.5) - scores)
        average = scores if average is None else schedule.memory * average + (1 - schedule.memory) * scores
        ranked = average + prior
        open_ = np.where(ranked == ranked.max(1, keepdims=True), ranked, 0)
        open_[known.terms] = 0
        guesses = [
            best(column, min(size, int(np.sum(column > schedule.least_guess * column.max())))) for column in open_.T
        ]
    return 0.5 + 0.5 * np.tanh((ranked - schedule.midpoint) / 0.4)


def best(scores: np.ndarray, size: int) -> np.ndarray:
    """The places of the highest scores, best first, with ties in their order."""
    if not 0 < size < len(scores):
        return np.argsort(-scores, kind="stable")[:size]
    high = np.flatnonzero(scores >= np.partition(scores, -size)[-size])
    return high[np.argsort(-scores[high], kind="stable")[:size]]
