"""The corpus's terms with a sample of their mentions: the entity-pattern graph, at a size that memory can hold."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seedset.arrays import Packed, find, ranges
from seedset.entities.spellings import key_hash, respellings
from seedset.text.terms import CAPITALS, NAME, PART

WINDOW = 3  # words on either side of a mention
MARKS = ("", "…")  # the first words, which stand for a sentence's edge and for a word that is not known
GAP, UNKNOWN = range(len(MARKS))
_OF_TERMS = ("keys", "counts", "source_counts")
OF_MENTIONS = ("source", "start", "length", "kind", "name_type", "window")


@dataclass(frozen=True)
class Index(Packed):
    words: list[str]  # the marks, and then the rest in order
    # [term]
    names: list[str]  # its most frequent spelling
    keys: np.ndarray
    counts: np.ndarray  # of mentions
    source_counts: np.ndarray
    mention_ends: np.ndarray
    # [sampled mention], by term
    source: np.ndarray
    start: np.ndarray
    length: np.ndarray
    kind: np.ndarray
    name_type: np.ndarray
    window: np.ndarray  # [sampled mention, 2 * WINDOW]: the words before it and after it
    # [2, pair]
    series: np.ndarray  # a term and a coordination that it is an item of
    acronyms: np.ndarray  # an acronym and a long form that the text gives it

    @cached_property
    def sample_sizes(self) -> np.ndarray:
        return np.diff(self.mention_ends, prepend=0)

    @cached_property
    def term(self) -> np.ndarray:
        """[sampled mention]: its term."""
        return np.repeat(np.arange(len(self.names), dtype=np.int32), self.sample_sizes)

    def mentions(self, terms: np.ndarray) -> np.ndarray:
        """The sampled mentions of some terms, term by term."""
        return ranges(self.mention_ends[terms] - self.sample_sizes[terms], self.mention_ends[terms])

    def mean(self, values: np.ndarray) -> np.ndarray:
        """[term]: the mean of a value over its sampled mentions."""
        sums = np.add.reduceat(values, self.mention_ends - self.sample_sizes, dtype=np.float32)
        return sums / self.sample_sizes.astype(np.float32)

    def find(self, term: str) -> int | None:
        """The row of a term as someone typed it. Only a whole corpus's index, whose keys are sorted, can tell."""
        rows = find(self.keys, np.array([key_hash(spelling) for spelling in respellings(term)], np.uint64))
        return next((row for row in rows.tolist() if row >= 0), None)

    def word_id(self, word: str) -> int:
        at = bisect_left(self.words, word, len(MARKS)) if word else GAP
        return at if self.words[at : at + 1] == [word] else UNKNOWN

    def take(self, terms: np.ndarray) -> "Index":
        """The index of these terms alone, in this order, with no acronyms."""
        mentions = self.mentions(terms)
        first, stop = (self.series[0].searchsorted(terms.astype(np.int32), side) for side in ("left", "right"))
        return Index(
            self.words,
            [self.names[term] for term in terms.tolist()],
            mention_ends=self.sample_sizes[terms].cumsum(),
            series=np.array(
                [np.repeat(np.arange(len(terms)), stop - first), self.series[1, ranges(first, stop)]], np.int32
            ),
            acronyms=self.acronyms[:, :0],
            **{name: getattr(self, name)[terms] for name in _OF_TERMS},
            **{name: getattr(self, name)[mentions] for name in OF_MENTIONS},
        )

    def plausibility(self) -> np.ndarray:
        """[term]: a nudge to its score, up if it is often seen whole or in a series, down if its edges are doubtful."""
        part = self.mean(self.kind == PART)
        listed = np.bincount(self.series[0], minlength=len(self.names)) / self.counts
        words = np.array([name.count(" ") + 1 for name in self.names])
        return (
            0.07 * np.minimum(np.log1p(self.counts * (1 - part)), 2)
            + 0.05 * np.minimum(listed, 1)
            - 0.12 * part
            - 0.05 * self.mean(self.kind == CAPITALS)
            - 0.04 * np.maximum(words - 3, 0) * self.mean(self.kind & NAME == 0)
        ).astype(np.float32)

    def commonest(self, size: int) -> "Index":
        """The terms that are most often seen whole, rather than inside a longer phrase."""
        whole = self.source_counts * self.mean(self.kind != PART) * (1 + 3 * self.mean(self.kind & NAME > 0))
        return self.take(np.sort(np.argsort(-whole, kind="stable")[:size]))

    def __add__(self, other: "Index") -> "Index":
        """These terms, and then the other's."""
        return Index(
            self.words,
            self.names + other.names,
            mention_ends=np.r_[self.mention_ends, other.mention_ends + len(self.window)],
            series=np.hstack([self.series, other.series + np.array([[len(self.names)], [0]], np.int32)]),
            acronyms=self.acronyms,
            **{name: np.r_[getattr(self, name), getattr(other, name)] for name in (*_OF_TERMS, *OF_MENTIONS)},
        )
