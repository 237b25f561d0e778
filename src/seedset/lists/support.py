"""Why a term is in a list: the patterns that it shares with the other members, and the sentences that show them."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from seedset.lists.index import Index
from seedset.lists.patterns import Contexts
from seedset.lists.ridge import best
from seedset.results import Evidence, one_line
from seedset.store.sources import Source

SHOWN = 3


def strengths(links: sparse.csr_array, members: np.ndarray) -> np.ndarray:
    """[pattern]: how well each marks a list, by RlogF (Riloff 1996). One that a single member has counts little."""
    matched = links.astype(bool)
    hits = matched[members].sum(0)
    return hits / np.maximum(matched.sum(0), 1) * np.log2(np.maximum(hits, 1.01))


def strongest(links: sparse.csr_array, strength: np.ndarray, row: int) -> list[int]:
    patterns = np.sort(links.indices[links.indptr[row] : links.indptr[row + 1]])
    return patterns[best(strength[patterns], SHOWN)].tolist()


class Support:
    """Of the terms in a shortlist, for one list's members."""

    def __init__(
        self, terms: Index, members: np.ndarray, source: Callable[[int], Source], banned: Sequence[str]
    ) -> None:
        self.terms, self.source = terms, source
        self._contexts = Contexts.of_index(terms)
        self._codes, matches = self._contexts.patterns()
        matches = sparse.diags_array((~self._contexts.match(banned)).astype(np.float32)) @ matches
        self._links = sparse.csr_array(self._contexts.counts @ matches)
        self._strength = strengths(self._links, members)
        self._telling = matches @ self._strength  # [mention]

    def patterns(self, row: int) -> tuple[str, ...]:
        return tuple(self._contexts.spell(int(self._codes[at])) for at in strongest(self._links, self._strength, row))

    def mentions(self, rows: Sequence[int]) -> list[tuple[Source, Evidence]]:
        """The most telling mentions of a thing: first one spelled as its name, then others from other sources."""
        places = self.terms.mentions(np.array(rows))
        places = places[np.argsort(-self._telling[places], kind="stable")]
        name = self.terms.names[rows[0]]
        first = next(at for at in places if one_line(self._mention(at)[1].text) == name)
        places = np.r_[first, places[places != first]]
        repeats = np.ones(len(places), bool)
        repeats[np.unique(self.terms.source[places], return_index=True)[1]] = False
        return [self._mention(at) for at in places[np.argsort(repeats, kind="stable")][: 2 * SHOWN]]

    def _mention(self, at: int) -> tuple[Source, Evidence]:
        source, start = self.source(int(self.terms.source[at])), int(self.terms.start[at])
        end = start + int(self.terms.length[at])
        return source, source.span(start, end)
