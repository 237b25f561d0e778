"""Completing a typed term from the corpus's own."""

from functools import lru_cache

import numpy as np

from seedset.entities.names import unaccented
from seedset.lists.grower import Grower
from seedset.results import one_line
from seedset.text.tagger import NAME_TYPES
from seedset.text.terms import NAME, PART

_SHOWN = 8
_INTEREST = {"person": 1, "organisation": 1, "place": 0.1}  # Places are named often, and have few facts.


class Completer:
    """All terms as one string, the commonest first, so that the first hits of a plain search are the best."""

    def __init__(self, grower: Grower, names_only: bool) -> None:
        self._index = index = grower.index
        weight = (index.source_counts + np.log(index.counts)) * (0.05 + index.mean(index.kind != PART))
        if names_only:
            interest = np.array([_INTEREST.get(kind, 0.02) for kind in NAME_TYPES])
            weight *= index.mean((index.kind & NAME > 0) * interest.take(index.name_type, mode="clip"))
        self._rows = np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]
        lines = [_plain(index.names[row]) for row in self._rows.tolist()]
        self._ends = np.cumsum([len(line) + 1 for line in lines])
        self._text = "\n" + "\n".join(lines)

    def complete(self, typed: str) -> list[tuple[str, int]]:
        """Terms that start as typed, then those with a later word that does, each with its number of mentions."""
        typed = _plain(one_line(typed))
        found: dict[str, int] = {}
        # With nothing typed, names of several words make the better examples.
        for needle in (f"\n{typed}", f" {typed}") if typed else (" ", "\n"):
            at = -1
            while len(found) < _SHOWN and len(self._rows) and (at := self._text.find(needle, at + 1)) >= 0:
                row = self._rows[self._ends.searchsorted(at, "right")]
                found[self._index.names[row]] = int(self._index.counts[row])
        return list(found.items())


completer = lru_cache(maxsize=2)(Completer)


def _plain(text: str) -> str:
    return unaccented(text).casefold()
