"""Completing a typed term from the corpus's own."""

from functools import lru_cache

import numpy as np

from seedset.entities.names import unaccented
from seedset.lists.grower import Grower
from seedset.text.tagger import NAME_TYPES
from seedset.text.terms import NAME, PART

_SHOWN = 8


class Completer:
    """All terms as one string, the commonest first, so that the first hits of a plain search are the best."""

    def __init__(self, grower: Grower, names_only: bool) -> None:
        self._index = index = grower.index
        weight = (index.source_counts + np.log(index.counts)) * (0.05 + index.mean(index.kind != PART))
        if names_only:
            entity = (index.kind & NAME > 0) & (index.name_type != NAME_TYPES.index("other"))
            weight *= (0.01 + index.mean(entity)) * (index.mean(index.kind & NAME > 0) > 0)
        self._rows = np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]
        lines = [_plain(index.names[row]) for row in self._rows.tolist()]
        self._ends = np.cumsum([len(line) + 1 for line in lines])
        self._text = "\n" + "\n".join(lines)

    def complete(self, typed: str) -> list[tuple[str, int]]:
        """Terms that start as typed, then those with a later word that does, each with its number of mentions."""
        typed, found = _plain(" ".join(typed.split())), {}
        for needle in (f"\n{typed}", f" {typed}"):
            at = -1
            while len(found) < _SHOWN and len(self._rows) and (at := self._text.find(needle, at + 1)) >= 0:
                row = self._rows[self._ends.searchsorted(at, "right")]
                found[self._index.names[row]] = int(self._index.counts[row])
        return list(found.items())


completer = lru_cache(maxsize=2)(Completer)


def _plain(text: str) -> str:
    return unaccented(text).casefold()
