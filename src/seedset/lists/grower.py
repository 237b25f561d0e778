"""The default grower: a cheap shortlist from the whole corpus, then self-training over several views of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seedset.lists import views
from seedset.arrays import scramble
from seedset.lists.choosing import long_forms
from seedset.lists.methods import Ranking
from seedset.lists.index import Index
from seedset.lists.indexing import load_index
from seedset.lists.patterns import Contexts
from seedset.lists.retrieval import load_retriever
from seedset.lists.ridge import Kernel, Labels, Schedule, best, self_train
from seedset.lists.vectors import Vectors
from seedset.models.encoder import Encoder
from seedset.store import cache
from seedset.store.database import Database
from seedset.text.terms import CAPITALS, NAME, PART, PHRASE

WEIGHTS = {
    "name": 1.0,
    "mentions": 1.0,
    "patterns": 0.3,
    "surroundings": 0.3,
    "words": 0.3,
    "shape": 0.15,
    "spotting": 0.3,
    "series": 0.5,
}
SCHEDULE = Schedule()
P = dict(bg=200, short=500, freq=0.07, part=0.1, rule=0.05, rprior=0.3, cap=2, listed=0, long=0.04, single=0, mod=0)


@dataclass(frozen=True)
class Task:
    """The terms that a user gave, and for each list the rows of its members and of its negatives among them."""

    terms: Index
    members: Sequence[np.ndarray]
    negatives: Sequence[np.ndarray]


class Grower:
    """Holds a workspace's index in memory, so that ranking again after an answer is quick."""

    def __init__(self, db: Database, encoder: Encoder) -> None:
        self.encoder = encoder
        self.revision = cache.corpus_revision(db)
        self.index = load_index(db)
        self.retriever = load_retriever(db, self.index, encoder, self.revision)
        self.long_forms = long_forms(self.index)
        self.vectors = Vectors(db, encoder)
        self._background = np.sort(best(scramble(self.index.keys) / 2.0**64, P["bg"]))

    def shortlist(self, task: Task, size: int) -> tuple[Index, np.ndarray]:
        """The task's terms, then about `size` candidates for each list; and the rows of a random sample among them."""
        candidates = self._background
        guesses = [candidates[:0]] * len(task.members)
        prior = P["rprior"] * _prior(self.index)[:, None]
        for count in (10, max(P["short"], 3 * size)):
            terms, rows = self._joined(task, candidates)
            none = candidates[:0]
            labels = (
                Labels.of(task.members, np.concatenate(task.negatives), 1)
                | Labels.of([rows(found) for found in guesses], none, 0.2)
                | Labels.of([none] * len(guesses), rows(self._background), 0.1)
            )
            scores = self.retriever.score(terms, labels, self.encoder) + prior
            guesses = [best(column, count + len(task.terms.names)) for column in scores.T]
            candidates = np.unique(np.concatenate([self._background, *guesses]))
        terms, rows = self._joined(task, candidates)
        return terms, rows(self._background)

    def _joined(self, task, candidates):
        candidates = candidates[~np.isin(self.index.keys[candidates], task.terms.keys)]
        return task.terms + self.index.take(
            candidates
        ), lambda found: len(task.terms.names) + np.flatnonzero(np.isin(candidates, found))

    def views(self, terms: Index) -> dict:
        found = {
            "name": views.centred(self.vectors.of_names(terms.names)),
            **views.spelling_views(terms.names),
            **views.context_views(Contexts.of_index(terms), self.encoder),
            **views.mention_views(terms),
        }
        if WEIGHTS["mentions"]:
            found["mentions"] = views.centred(self.vectors.of_mentions(terms))
        return found

    def rank(self, task: Task, top: int | None) -> tuple[Index, list[Ranking]]:
        terms, background = self.shortlist(task, top or 0)
        kernel = Kernel(self.views(terms), WEIGHTS)
        scores = self_train(kernel, task.members, task.negatives, background, _prior(terms), SCHEDULE)
        return terms, [
            Ranking.by_score(column, np.r_[a, b])
            for column, a, b in zip(scores.T, task.members, task.negatives, strict=True)
        ]


def _prior(index: Index) -> np.ndarray:
    """Frequent terms are a little likelier, and those seen only inside longer phrases less so."""
    whole = np.minimum(np.log1p(index.counts * index.mean(index.kind != PART)), P["cap"])
    words = np.array([name.count(" ") for name in index.names])
    listed = np.bincount(index.series[0], minlength=len(index.names)) / index.counts
    left = index.window[:, 2]
    return (P["freq"] * whole - P["part"] * index.mean(index.kind == PART) - P["rule"] * index.mean(index.kind == CAPITALS)
        + P["listed"] * np.minimum(listed, 1) - P["long"] * np.maximum(words - 2, 0) * index.mean(index.kind & NAME == 0)
        - P["single"] * (words == 0) * index.mean(index.kind & PART > 0) - P["mod"] * index.mean(index.kind == PHRASE))
