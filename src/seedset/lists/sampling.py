"""Sampling mentions by a hash of their place, so that the sample is the same however the texts were sharded."""

from collections.abc import Callable, Mapping

import numpy as np

from seedset.arrays import find, scramble
from seedset.lists.index import GAP, WINDOW
from seedset.lists.segments import Segment
from seedset.lists.tally import Tally

MAX_MENTIONS = 40  # of one term, on average

#: Columns by name. `series` has rows of a term and a coordination's hash, `acronyms` has rows of two keys, and all the
#: others have a row for each mention.
Sample = dict[str, np.ndarray]


class Sampler:
    """Draws the mentions of some terms. A term with more mentions keeps a subset of those that it would have kept."""

    def __init__(self, terms: Tally, ids: Mapping[str, int]) -> None:
        self._keys, self._ids = terms.keys, ids
        self._chances = np.r_[MAX_MENTIONS / terms.counts[0], 0]  # The last is for a term that is not among these.
        self._salts = np.zeros(max(ids.values(), default=0) + 1, np.uint64)
        self._salts[list(ids.values())] = np.array([int(found[:16], 16) for found in ids], np.uint64)

    def draws(self, source: np.ndarray, start: np.ndarray, length: np.ndarray) -> np.ndarray:
        return scramble(self._salts[source] + start.astype(np.uint64) * 256 + length)

    def taken(self, term: np.ndarray, source: np.ndarray, start: np.ndarray, length: np.ndarray) -> np.ndarray:
        return np.flatnonzero(self.draws(source, start, length) / 2.0**64 < self._chances[term])

    def sample(self, segment: Segment, word_id: Callable[[str], int]) -> Sample:
        term, text = find(self._keys, segment.keys)[segment.spelling], segment.text
        source = np.array([self._ids[found] for found in segment.hashes], np.uint32)[text]
        taken = self.taken(term, source, segment.start, segment.length)
        items = np.flatnonzero((term >= 0) & (segment.series > 0))
        began = (
            segment.first[items].astype(np.int64) - segment.series[items] - np.r_[1, segment.token_ends][text[items]]
        )
        shorts = np.flatnonzero(segment.long_form)
        return {
            "term": term[taken],
            "spelling": segment.spellings[segment.spelling[taken]],
            "source": source[taken],
            "window": windows(segment, taken, word_id),
            **{name: getattr(segment, name)[taken] for name in ("start", "length", "kind", "name_type")},
            "series": np.c_[term[items].astype(np.uint64), self._salts[source[items]] + began.astype(np.uint64)],
            "acronyms": segment.keys[segment.spelling[np.c_[shorts, shorts - segment.long_form[shorts]]]],
        }


def windows(segment: Segment, mentions: np.ndarray, word_id: Callable[[str], int]) -> np.ndarray:
    """[mention, 2 * WINDOW]: the words on either side, with GAP from the sentence's edge on."""
    first = segment.first[mentions].astype(np.int64)[:, None]
    sides = []
    for places in (first - 1 - np.arange(WINDOW), first + segment.size[mentions, None] + np.arange(WINDOW)):
        side = segment.tokens.take(places, mode="clip")
        for at in range(1, WINDOW):
            side[:, at] *= side[:, at - 1] != GAP
        sides.append(side)
    local = np.hstack([sides[0][:, ::-1], sides[1]])
    ids = np.zeros(len(segment.words), np.uint32)
    used = np.flatnonzero(np.bincount(local.ravel()))
    ids[used] = [word_id(segment.words[at]) for at in used.tolist()]
    return ids[local]
