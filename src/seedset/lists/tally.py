"""Counting terms, and choosing those that the index keeps."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from seedset.lists.ridge import best
from seedset.lists.segments import Segment
from seedset.text.terms import CAPITALS, NAME, PHRASE

_HELD = 4_000_000  # rows of tallies that may wait to be added up


@dataclass(frozen=True)
class Tally:
    keys: np.ndarray  # [term], sorted
    #: [3, term]: its mentions; its sources; and its wholeness, which grows with each mention that has clear edges.
    counts: np.ndarray

    @classmethod
    def of(cls, segment: Segment) -> "Tally":
        keys, term = np.unique(segment.keys, return_inverse=True)
        term = term[segment.spelling]
        in_sources = np.sort(segment.text * len(keys) + term)
        in_sources = in_sources[np.diff(in_sources, prepend=-1) > 0] % max(len(keys), 1)
        whole = (segment.kind & NAME > 0) * 2 + (segment.kind & (CAPITALS | PHRASE) > 0) + (segment.series > 0)
        summed = (term, None), (in_sources, None), (term, whole)
        return cls(keys, np.array([np.bincount(terms, weights, len(keys)) for terms, weights in summed], np.int32))

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        held = [cls(np.zeros(0, np.uint64), np.zeros((3, 0), np.int32))]
        for tally in tallies:
            held.append(tally)
            if sum(len(one.keys) for one in held[1:]) > max(len(held[0].keys), _HELD):
                held = [cls._sum(held)]
        return cls._sum(held)

    @classmethod
    def _sum(cls, tallies: list["Tally"]) -> "Tally":
        keys = np.concatenate([tally.keys for tally in tallies])
        order = keys.argsort()
        keys = keys[order]
        firsts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
        rows = (np.concatenate([tally.counts[row] for tally in tallies])[order] for row in range(3))
        return cls(keys[firsts], np.array([np.add.reduceat(row, firsts, dtype=np.int32) for row in rows]))

    def worthiest(self, size: int) -> "Tally":
        """More text never lowers a term's worth. So a term that was left out can only enter if new text has it."""
        _, sources, wholeness = self.counts
        worth = np.where(wholeness > 0, wholeness + 2 * sources, np.minimum(sources - 1, 3) * 2)
        kept = np.sort(best(worth, size))
        return Tally(self.keys[kept], self.counts[:, kept])
