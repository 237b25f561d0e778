"""Patterns: the words on the left of a term, on its right, or on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedset.arrays import incidence, renumbered
from seedset.lists.index import GAP, MARKS, UNKNOWN, WINDOW, Index
from seedset.readers.graphs import SLOT, Graph

Shape = tuple[int, int]  # how many words on the left, and on the right
SHAPES: tuple[Shape, ...] = ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1), (3, 0), (0, 3))
_BITS = 20  # for one word of a pattern's code


@dataclass(frozen=True)
class Contexts:
    """Windows of words, and the terms that occur in each. Both a graph's patterns and a corpus give these."""

    words: list[str]  # the marks, and those that the windows use
    windows: np.ndarray  # [window, 2 * WINDOW]
    counts: sparse.csr_array  # [term, window]

    @classmethod
    def of_index(cls, index: Index) -> "Contexts":
        size = len(index.window)
        ends = np.r_[0, index.mention_ends].astype(np.int32)
        counts = sparse.csr_array(
            (np.ones(size, np.float32), np.arange(size, dtype=np.int32), ends), (len(ends) - 1, size)
        )
        used = np.arange(len(index.words)) < len(MARKS)
        used[index.window] = True
        words = np.flatnonzero(used)
        return cls([index.words[at] for at in words.tolist()], renumbered(index.window, words), counts)

    @classmethod
    def of_graph(cls, graph: Graph) -> "Contexts":
        ids, blank = {mark: at for at, mark in enumerate(MARKS)}, [MARKS[UNKNOWN]] * WINDOW
        windows = []
        for pattern in graph.patterns:
            left, _, right = (side.lower().split() for side in pattern.partition(SLOT))
            words = [*(blank + left)[-WINDOW:], *(right + blank)[:WINDOW]]
            windows.append([ids.setdefault(word, len(ids)) for word in words])
        return cls(list(ids), np.array(windows, np.int32), graph.links)

    def codes(self, shapes: Sequence[Shape]) -> np.ndarray:
        """[window, shape]: its pattern of each shape as a number, or -1 with an unknown word or past an edge."""
        codes = np.empty((len(self.windows), len(shapes)), np.int64)
        for column, (left, right) in enumerate(shapes):
            words = self.windows[:, WINDOW - left : WINDOW + right]
            code = np.zeros(len(words), np.int64)
            for word in words.T:
                code = code << _BITS | word
            fits = (words != UNKNOWN).all(1) & (words[:, 1:left] != GAP).all(1) & (words[:, left:-1] != GAP).all(1)
            codes[:, column] = np.where(fits, code << 3 | SHAPES.index((left, right)), -1)
        return codes

    def patterns(self, shapes: Sequence[Shape] = SHAPES) -> tuple[np.ndarray, sparse.csr_array]:
        """The codes of all patterns, and [window, pattern]: which windows match each."""
        codes = self.codes(shapes)
        distinct, columns = np.unique(codes[codes >= 0], return_inverse=True)
        return distinct, incidence(np.nonzero(codes >= 0)[0], columns, (len(codes), len(distinct)))

    def match(self, patterns: Sequence[str]) -> np.ndarray:
        """[window]: whether it matches any of these patterns, as `spell` writes them."""
        found = np.zeros(len(self.windows), bool)
        ids = {word: at for at, word in enumerate(self.words)} | {"^": GAP, "$": GAP} if patterns else {}
        for pattern in patterns:
            left, _, right = ([ids.get(word, -1) for word in side.lower().split()] for side in pattern.partition(SLOT))
            if max(len(left), len(right)) <= WINDOW:
                found |= (self.windows[:, WINDOW - len(left) : WINDOW + len(right)] == np.array(left + right)).all(1)
        return found

    def spell(self, code: int) -> str:
        """A pattern as text, with `^` and `$` for a sentence's start and end."""
        left, right = SHAPES[code & 7]
        words = [self.words[code >> 3 + _BITS * at & 2**_BITS - 1] for at in reversed(range(left + right))]
        return " ".join([*(word or "^" for word in words[:left]), SLOT, *(word or "$" for word in words[left:])])


def graph_of(index: Index) -> Graph:
    """The index's terms, linked to the patterns that are seen at least twice."""
    contexts = Contexts.of_index(index)
    codes, matches = contexts.patterns()
    kept = np.flatnonzero(matches.sum(0) >= 2)
    links = sparse.csr_array(contexts.counts @ matches[:, kept])
    links.sort_indices()
    return Graph(index.names, [contexts.spell(code) for code in codes[kept].tolist()], links)
