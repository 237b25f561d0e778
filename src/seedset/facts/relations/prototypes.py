"""A relation as the mean of its examples in each view of a pair, and the growing of that mean over rounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from seedset.facts.encoder.reading import Arrays
from seedset.facts.relations.pairs import Candidates
from seedset.models.encoder import unit

#: What likeness in each view adds to a pair's log-odds. Fitted on relations that the encoder never saw, then rounded.
WEIGHTS = {
    "pair": 3.0,
    "words": 1.6,
    "subject entity": 1.5,
    "object entity": 2.5,
    "subject name": 0.6,
    "object name": 1.5,
    "subject around": 1.0,
    "object around": 1.5,
    "subject type": 1.5,
    "object type": 1.5,
}
_LINKED, _TOGETHER = 0.5, 0.7
_RIVALRY, _COUNTER = 0.5, 1.5
_TRUST = 2000  # pairs, from which a corpus's own mean is half trusted
_ROUNDS, _STEP = 3, 4
_ADDED = 0.2  # the weight of a pair that a round adds, against 1 for an example
_EVEN, _SPREAD = 5.5, 0.5
_AGREEMENT = 4
_MOST_FOLDS = 10


@dataclass(frozen=True)
class Prototypes:
    centre: Arrays  # the corpus's mean in each view
    positive: Arrays
    negative: Arrays

    @classmethod
    def blank(cls, candidates: Candidates) -> "Prototypes":
        trust = len(candidates.linked) / (len(candidates.linked) + _TRUST)
        centre = {view: trust * vectors.mean(0) for view, (vectors, _) in candidates.views.items()}
        return cls(centre, {}, {})

    def mean(self, candidates: Candidates, rows: Sequence[int], weights: Sequence[float] | None = None) -> Arrays:
        means = {}
        for view, (vectors, places) in candidates.views.items() if len(rows) else ():
            mean = np.average(vectors[places[rows]], 0, weights).astype(np.float32)
            means[view] = mean if view.endswith("type") else unit(mean - self.centre[view])
        return means

    def likeness(self, candidates: Candidates, means: Arrays) -> Arrays:
        """What each view adds to each pair's score."""
        parts = {}
        for view, mean in means.items():
            vectors, places = candidates.views[view]
            alike = (
                np.log(vectors @ mean + 0.02) if view.endswith("type") else vectors @ mean - self.centre[view] @ mean
            )
            parts[view] = WEIGHTS[view] * alike[places]
        return parts

    def scores(self, candidates: Candidates) -> np.ndarray:
        """A pair loses as its context leans to the counter-examples', and by what a rival for an argument beats it."""
        scores = sum(self.likeness(candidates, self.positive).values())
        for view in ("pair", "words") if self.negative else ():
            if view in self.positive:
                (vectors, places), across = candidates.views[view], self.negative[view] - unit(self.positive[view])
                towards = (vectors @ across - self.centre[view] @ across) / (across @ across / 2 + 1e-3)  # -1 to 1
                scores = scores - _COUNTER * np.clip(towards + 0.5, 0, 1.5)[places]
        scores = scores + _LINKED * np.maximum(candidates.linked, -8) + _TOGETHER * candidates.together
        behind = 0
        for entities, share in zip(candidates.entities.T, (0.5, 1), strict=True):
            best = np.full(entities.max() + 1, -np.inf)
            np.maximum.at(best, entities, scores)
            behind += share * (best[entities] - scores)
        return scores - _RIVALRY * behind

    def agreeing(self, candidates: Candidates, examples: list[np.ndarray]) -> list[list[int]]:
        """Of each example's rows, the few that are most direct and most like the other examples', the best first."""
        chosen = [rows.tolist() for rows in examples]
        for _ in range(2):
            merit = [np.zeros(len(rows)) for rows in examples]
            for view in ("pair", "words") if len(examples) > 1 else ():
                vectors, places = candidates.views[view]
                means = np.array([vectors[places[rows]].mean(0) - self.centre[view] for rows in chosen])
                for at, rows in enumerate(examples):
                    merit[at] += _AGREEMENT * vectors[places[rows]] @ unit(means.sum(0) - means[at])
            for at, rows in enumerate(examples):
                total = merit[at] + _LINKED * candidates.linked[rows] + candidates.together[rows]
                best = np.argsort(-total, kind="stable")[:3]
                chosen[at] = rows[best[total[best] > total.max() - 1]].tolist()
        return chosen

    def bootstrapped(self, candidates: Candidates, examples: list[list[int]], barred: np.ndarray) -> "Prototypes":
        """Add the best new pairs to the examples, round by round.

        Against drift, a pair joins only if its context and each of its arguments, judged apart, are as like the user's
        own examples as those typically are like one another; and together new pairs never outweigh them.
        """
        if len(examples) < 3:
            return self
        left_out = [self._sides(candidates, rest)[:, row] for rest, row in _folds(examples)]
        safe = (self._sides(candidates, examples) >= np.median(left_out, 0)[:, None]).all(0) & ~barred
        grown, added = self, []
        for _ in range(_ROUNDS):
            scores, taken = grown.scores(candidates), 0
            for row in np.flatnonzero(safe)[np.argsort(-scores[safe], kind="stable")]:
                if safe[row] and taken < _STEP:
                    safe &= candidates.reading != candidates.reading[row]  # One from a passage, for variety.
                    added.append(int(row))
                    taken += 1
            grown = self.taught(candidates, examples, added)
        return grown

    def taught(self, candidates: Candidates, examples: list[list[int]], added: Sequence[int] = ()) -> "Prototypes":
        """With each example's rows sharing a weight of 1, and the `added` rows less in all than the examples."""
        weights = [1 / len(rows) for rows in examples for _ in rows]
        weights += [_ADDED * min(1, 2 * max(len(examples), 1) / len(added)) for _ in added]
        rows = [*(row for rows in examples for row in rows), *added]
        return replace(self, positive=self.mean(candidates, rows, weights) or self.positive)

    def even_score(self, candidates: Candidates, examples: list[list[int]]) -> float:
        """The score at which a pair is as likely right as wrong: higher where the examples are much alike."""
        folds = list(_folds(examples)) if len(examples) >= 3 else []
        left_out = [self.taught(candidates, rest).scores(candidates)[row] for rest, row in folds]
        return max(_EVEN, float(np.quantile(left_out or [0], 0.25)) - _SPREAD)

    def _sides(self, candidates: Candidates, examples: list[list[int]]) -> np.ndarray:
        """[side, pair]: likeness to the examples of the context, the subject and the object."""
        parts = self.likeness(candidates, self.taught(candidates, examples).positive)
        sides = ("pair", "words"), "subject", "object"
        return np.array([sum(part for view, part in parts.items() if view.startswith(side)) for side in sides])


def _folds(examples: list[list[int]]) -> Iterator[tuple[list[list[int]], int]]:
    """All the examples but one, and that one's best row."""
    for at, rows in enumerate(examples[:_MOST_FOLDS]):
        yield examples[:at] + examples[at + 1 :], rows[0]
