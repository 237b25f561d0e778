"""The default grower: a cheap shortlist from the whole corpus, then self-training over several views of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from seedset.arrays import scramble
from seedset.lists.choosing import long_forms
from seedset.lists.index import Index
from seedset.lists.indexing import load_index
from seedset.lists.kinds import kinds_of, trained_for
from seedset.lists.methods import Ranking
from seedset.lists.patterns import Contexts
from seedset.lists.retrieval import Walker, load_retriever
from seedset.lists.ridge import Kernel, Labels, Schedule, best, self_train
from seedset.lists.views import mention_views, views_of
from seedset.models.encoder import Encoder
from seedset.store import cache, sources
from seedset.store.database import Database

WEIGHTS = {
    "name": 0.5,
    "kind by name": 0.6,
    "kind by context": 0.7,
    "patterns": 0.3,
    "surroundings": 0.35,
    "words": 0.3,
    "shape": 0.2,
    "spotting": 0.25,
    "series": 1.7,
    "sources": 0.5,
}
SCHEDULE = Schedule(rounds=(3, 6, 12, 25), ridge=0.1, guess_weight=0.15, rivalry=0.2, centrality=0.25, midpoint=0.65)
SHORTLIST = 1000  # candidates for each list, at least
_LONGEST_SHORTLIST = 9000  # with no `top`
_BACKGROUND = 200
_WALK = 1.2  # beside the retriever's score


@dataclass(frozen=True)
class Task:
    """The terms that a user gave; and for each list its members' and negatives' rows, and the patterns it rejects."""

    terms: Index
    members: Sequence[np.ndarray]
    negatives: Sequence[np.ndarray]
    banned: Sequence[Sequence[str]]


class Grower:
    """Holds a workspace's index in memory, so that ranking again after an answer is quick."""

    def __init__(self, db: Database, encoder: Encoder) -> None:
        self.db, self.encoder = db, encoder
        self.revision = cache.corpus_revision(db)
        self.index = load_index(db)
        self.retriever = load_retriever(db, self.index, encoder, self.revision)
        self.long_forms = long_forms(self.index)
        self.source = lru_cache(maxsize=None)(lambda source: sources.get(db, source))
        self._background = np.sort(best(scramble(self.index.keys) / 2.0**64, _BACKGROUND))
        self._walker = Walker(self.index)
        self._vectors: dict[str, bytes] = {}  # by name
        self._kinds: dict[int, np.ndarray] = {}  # by key

    def rank(self, task: Task, top: int | None) -> tuple[Index, list[Ranking]]:
        """A shortlist, and its order for each list. With no `top`, it is long enough for every list to run out."""
        size = max(SHORTLIST, 3 * (top or 0))
        while True:
            terms, background = self.shortlist(task, size)
            rankings = self._rank(task, terms, background)
            longest = max(len(ranking.until_it_runs_out().rows) for ranking in rankings)
            if top or longest < size / 2 or size >= min(_LONGEST_SHORTLIST, len(self.index.names)):
                return terms, rankings
            size *= 3

    def shortlist(self, task: Task, size: int) -> tuple[Index, np.ndarray]:
        """The task's terms, then about `size` candidates for each list; and the rows of a random sample among them."""
        none = self._background[:0]
        guesses = [none] * len(task.members)
        for count in (15, size):
            terms, rows = self._joined(task, [self._background, *guesses])
            labels = (
                Labels.of(task.members, np.concatenate(task.negatives), 1)
                | Labels.of(rows[1:], none, 0.2)
                | Labels.of([none] * len(guesses), rows[0], 0.1)
            )
            scores = self.retriever.score(terms, labels, self.encoder) + _WALK * self._walker.reach(terms, labels)
            guesses = [best(column, count + len(task.terms.names)) for column in scores.T]
        terms, rows = self._joined(task, [self._background, *guesses])
        return terms, rows[0]

    def _joined(self, task: Task, groups: list[np.ndarray]) -> tuple[Index, list[np.ndarray]]:
        """The task's terms followed by these of the corpus, and each group's rows in that."""
        added = np.unique(np.concatenate(groups))
        added = added[~np.isin(self.index.keys[added], task.terms.keys)]
        rows = [len(task.terms.names) + np.flatnonzero(np.isin(added, group)) for group in groups]
        return task.terms + self.index.take(added), rows

    def _rank(self, task: Task, terms: Index, background: np.ndarray) -> list[Ranking]:
        contexts, vectors = Contexts.of_index(terms), self.vectors(terms.names)
        kinds = self._kinds_of(terms, vectors) if trained_for(self.encoder) else None
        views, coarse = views_of(terms.names, vectors, kinds, contexts, self.encoder)
        kernel = Kernel(views | mention_views(terms), WEIGHTS)
        prior = (
            terms.plausibility()[:, None] - np.array([terms.mean(contexts.match(banned)) for banned in task.banned]).T
        )
        scores = self_train(kernel, coarse, task.members, task.negatives, background, prior, SCHEDULE)
        return Ranking.of_lists(scores, task.members, task.negatives)

    def _kinds_of(self, terms: Index, vectors: np.ndarray) -> np.ndarray:
        keys = terms.keys.tolist()
        if len(missing := np.flatnonzero([key not in self._kinds for key in keys])):
            new = terms.take(missing)
            found = kinds_of(new.names, vectors[missing], Contexts.of_index(new), self.encoder)
            self._kinds.update(zip(new.keys.tolist(), found, strict=True))
        return np.array([self._kinds[key] for key in keys])

    def vectors(self, names: list[str]) -> np.ndarray:
        """The encoder's vectors, each computed once and then kept in the workspace."""
        kind, known = f"name {self.encoder.fingerprint}", self._vectors
        known |= cache.get(self.db, kind, {name for name in names if name not in known})
        if missing := sorted({name for name in names if name not in known}):
            fresh = dict(zip(missing, map(bytes, self.encoder.encode(missing).astype(np.float16)), strict=True))
            cache.put(self.db, kind, fresh)
            known |= fresh
        vectors = np.frombuffer(b"".join(known[name] for name in names), np.float16)
        return vectors.reshape(len(names), -1).astype(np.float32)
