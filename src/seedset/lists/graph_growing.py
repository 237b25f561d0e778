"""`grow --graph`: lists over a given entity-pattern graph, which has no documents and whose spellings stay apart."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seedset.arrays import scramble
from seedset.lists.kinds import kinds_of, trained_for
from seedset.lists.members import Member, with_conflicts
from seedset.lists.methods import GBN_TOP, Ranking, rank_by_gbn
from seedset.lists.options import Options
from seedset.lists.patterns import Contexts
from seedset.lists.ridge import Kernel, Schedule, best, self_train
from seedset.lists.seeds import resolve
from seedset.lists.support import strengths, strongest
from seedset.lists.views import centred, letters_view, views_of
from seedset.models.encoder import Encoder, load_encoder
from seedset.models.hub import DEFAULT_ENCODER
from seedset.readers.graphs import Graph, read_graph
from seedset.readers.seeds import SeedSource, Terms, gather_seeds
from seedset.results import Results

WEIGHTS = {
    "name": 0.6,
    "kind by name": 2.0,
    "kind by context": 0.7,
    "graph": 0.3,
    "patterns": 1.0,
    "surroundings": 0.3,
    "words": 0.6,
    "letters": 0.8,
    "shape": 0.15,
}
SCHEDULE = Schedule(
    rounds=(10, 30, 60, 120, 200),
    ridge=0.3,
    guess_weight=0.3,
    rivalry=0.1,
    centrality=0.45,
    midpoint=0.5,
    least_guess=0.45,
)
_BACKGROUND = 300


def grow_graph(
    graph: Graph | Path | str,
    seeds: SeedSource,
    *,
    negatives: Terms = (),
    top: int | None = None,
    method: str = "default",
    encoder: str | None = None,
    vectors: Path | str | None = None,
    checkpoint: Path | str | None = None,
) -> Results[Member]:
    """Grow lists, given as a mapping or a `list,term` file, on a graph or a file of links, with no workspace."""
    options = Options(top, method, Path(vectors) if vectors else None, Path(checkpoint) if checkpoint else None)
    wanted = gather_seeds(seeds, negatives)
    graph = graph if isinstance(graph, Graph) else read_graph(Path(graph))
    rows = {name: row for row, name in enumerate(graph.entities)}
    any_case = {name.casefold(): row for name, row in rows.items()}
    typed = {term for given in wanted for term in (*given.members, *given.negatives) if term.casefold() in any_case}
    row_of = {term: rows.get(term, any_case[term.casefold()]) for term in typed}
    members, others = resolve(wanted, row_of, graph.entities, "the graph")
    model = load_encoder(encoder or DEFAULT_ENCODER)
    if method == "gbn":
        rankings = rank_by_gbn(graph, members, others, top or GBN_TOP, model, options)
    else:
        rankings = GraphGrower(graph, model).rank(members, others)

    found = []
    for given, known, ranking in zip(wanted, members, rankings, strict=True):
        ranking = ranking if top else ranking.until_it_runs_out()
        strength = strengths(graph.links, np.r_[known, ranking.rows[:top][:50]])
        for rank, (row, score) in enumerate(zip(ranking.rows[:top].tolist(), ranking.scores.tolist(), strict=False), 1):
            patterns = tuple(graph.patterns[at] for at in strongest(graph.links, strength, row))
            found.append(Member(given.list, rank, graph.entities[row], round(score, 3), patterns=patterns))
    return with_conflicts(found, {given.list: given.members for given in wanted})


class GraphGrower:
    """The default grower over a whole graph. Its views are computed once, for any number of seed sets."""

    def __init__(self, graph: Graph, encoder: Encoder) -> None:
        from seedset.lists.gbn.grow import embed

        vectors, contexts = encoder.encode(graph.entities), Contexts.of_graph(graph)
        kinds = kinds_of(graph.entities, vectors, contexts, encoder) if trained_for(encoder) else None
        views, self._coarse = views_of(graph.entities, vectors, kinds, contexts, encoder)
        if trained_for(encoder):  # The shipped graph encoder was trained on the same encoder's vectors.
            views["graph"] = self._coarse = centred(embed(graph, vectors, encoder))
        self._kernel = Kernel(views | {"letters": letters_view(graph.entities)}, WEIGHTS)
        self._prior = 0.03 * np.log1p(graph.links.sum(1))[:, None]
        self._background = best(scramble(np.arange(len(graph.entities))) / 2.0**64, _BACKGROUND)

    def rank(self, members: Sequence[np.ndarray], negatives: Sequence[np.ndarray]) -> list[Ranking]:
        scores = self_train(self._kernel, self._coarse, members, negatives, self._background, self._prior, SCHEDULE)
        return Ranking.of_lists(scores, members, negatives)
