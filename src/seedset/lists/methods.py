"""What both growers give back, and GBN's results in that form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seedset.lists.options import Options
from seedset.lists.ridge import best
from seedset.models.encoder import Encoder
from seedset.readers.graphs import Graph

RUNS_OUT = 0.5  # the score below which a list stops
GBN_TOP = 200  # the paper's 20 steps of 10


@dataclass(frozen=True)
class Ranking:
    """One list's candidates, best first."""

    rows: np.ndarray
    scores: np.ndarray

    @classmethod
    def of_lists(
        cls, scores: np.ndarray, members: Sequence[np.ndarray], negatives: Sequence[np.ndarray]
    ) -> list["Ranking"]:
        """From [term, list] scores, leaving out what is already known of each list."""
        rankings = []
        for column, *known in zip(scores.T, members, negatives, strict=True):
            rows = best(column, len(column))
            rows = rows[~np.isin(rows, np.concatenate(known))]
            rankings.append(cls(rows, column[rows]))
        return rankings

    def until_it_runs_out(self) -> "Ranking":
        return Ranking(self.rows[self.scores >= RUNS_OUT], self.scores[self.scores >= RUNS_OUT])


def rank_by_gbn(
    graph: Graph,
    members: Sequence[np.ndarray],
    negatives: Sequence[np.ndarray],
    top: int,
    encoder: Encoder,
    options: Options,
) -> list[Ranking]:
    from seedset.lists.gbn.grow import expand

    seeds, others = ({f"{at:06}": rows.tolist() for at, rows in enumerate(given)} for given in (members, negatives))
    grown = expand(
        graph, seeds, others, top=top, encoder=encoder, vectors=options.vectors, checkpoint=options.checkpoint
    )
    return [Ranking(np.array([r for r, _ in grown[at]], int), np.array([s for _, s in grown[at]])) for at in seeds]
