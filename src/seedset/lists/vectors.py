"""The encoder's vectors for shortlisted terms, computed once and kept in the workspace."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from seedset.arrays import incidence
from seedset.lists.index import Index
from seedset.models.encoder import Encoder, unit
from seedset.results import one_line
from seedset.store import cache, sources
from seedset.store.database import Database

_REACH = 48  # characters of context on either side
_MENTIONS = 2


class Vectors:
    def __init__(self, db: Database, encoder: Encoder) -> None:
        self.db, self.encoder = db, encoder
        self.source = lru_cache(maxsize=2048)(lambda source: sources.get(db, source))
        self._known: dict[str, dict[str, bytes]] = {"name": {}, "mention": {}}

    def of_names(self, names: Sequence[str]) -> np.ndarray:
        return self._cached("name", names, self.encoder.encode)

    def of_mentions(self, index: Index) -> np.ndarray:
        """[term, dim]: the mean vector of each term's own pieces, in a few of its sentences."""
        rank = np.arange(len(index.term)) - (index.mention_ends - index.sample_sizes)[index.term]
        mentions = np.flatnonzero(rank < _MENTIONS)
        mentions = mentions[np.argsort(index.source[mentions], kind="stable")]
        places = zip(*(column[mentions].tolist() for column in (index.source, index.start, index.length)), strict=True)
        snippets = [_snippet(self.source(source).text, start, start + length) for source, start, length in places]
        vectors = self._cached("mention", snippets, self._encode_mentions)
        return unit(
            incidence(index.term[mentions], np.arange(len(mentions)), (len(index.names), len(mentions))) @ vectors
        )

    def _encode_mentions(self, snippets: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(snippets), self.encoder.width), np.float32)
        for row, encoding, hidden in self.encoder.read([snippet.replace("\t", " ") for snippet in snippets]):
            start, end = snippets[row].index("\t"), snippets[row].rindex("\t")
            vectors[row] = hidden[[left < end and right > start for left, right in encoding.offsets]].sum(0)
        return unit(vectors)

    def _cached(self, what: str, texts: Sequence[str], compute: Callable[[Sequence[str]], np.ndarray]) -> np.ndarray:
        kind, known = f"{what} {self.encoder.fingerprint}", self._known[what]
        known |= cache.get(self.db, kind, {text for text in texts if text not in known})
        if missing := sorted({text for text in texts if text not in known}):
            fresh = dict(zip(missing, map(bytes, compute(missing).astype(np.float16)), strict=True))
            cache.put(self.db, kind, fresh)
            known |= fresh
        return (
            np.frombuffer(b"".join(known[text] for text in texts), np.float16)
            .reshape(len(texts), -1)
            .astype(np.float32)
        )


def _snippet(text: str, start: int, end: int) -> str:
    """A mention between tabs, with the whole words around it."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    before = before.partition(" ")[2] if start > _REACH else before
    after = after.rpartition(" ")[0] if end + _REACH < len(text) else after
    return "\t".join(map(one_line, (before.rpartition("\n\n")[2], text[start:end], after.partition("\n\n")[0])))
