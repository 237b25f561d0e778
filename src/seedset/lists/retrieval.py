"""The cheap first step: scoring every term of the corpus to draw up a shortlist for the encoder."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from xxhash import xxh3_64_intdigest

from seedset.arrays import Packed, find, incidence, unit_rows
from seedset.lists.index import GAP, UNKNOWN, WINDOW, Index
from seedset.lists.ridge import Labels, margins, solve
from seedset.lists.views import series_of, ways_spotted
from seedset.models.encoder import Encoder
from seedset.store import cache
from seedset.store.database import Database
from seedset.text.terms import NO_TYPE, PART

_BUCKETS = 2**20
_NAME, _PATTERNS, _SPOTTING = np.sqrt([0.25, 0.25, 0.1], dtype=np.float32)
_RIDGE = 0.5
_STEPS = 3
_WAYS = 4 + NO_TYPE  # of being spotted


@dataclass(frozen=True)
class Retriever(Packed):
    """Sparse features of every term. The first columns are word pieces, which stand for their static vectors."""

    rarity: np.ndarray  # of each bucket of patterns
    names: np.ndarray  # [term]: the hash of its name
    prior: np.ndarray  # [term]
    values: np.ndarray
    columns: np.ndarray
    row_starts: np.ndarray

    @cached_property
    def _matrix(self) -> sparse.csr_array:
        return sparse.csr_array(
            (self.values, self.columns, self.row_starts), (len(self.row_starts) - 1, 2 * _BUCKETS + _WAYS)
        )

    def score(self, examples: Index, labels: Labels, encoder: Encoder) -> np.ndarray:
        """[term, list]: ridge regression on the labelled terms of `examples`, applied to the whole corpus."""
        known, pieces = examples.take(labels.terms), len(encoder.table)
        blocks = [_pieces(known.names, encoder), _weighted(_hashed_patterns(known), self.rarity), _spotting(known)]
        rows = sparse.hstack(blocks, "csr", np.float32)
        vectors, rest = rows[:, :pieces] @ encoder.table, rows[:, pieces:]
        dual = (solve([vectors, rest], _RIDGE / labels.weights) @ labels.targets).astype(np.float32)
        weights = np.vstack([encoder.table @ (vectors.T @ dual), rest.T @ dual], dtype=np.float32)
        return margins(_scaled(self._matrix @ weights, 15), 0.3) + self.prior[:, None]

    def pieces(self, names: list[str], hashes: np.ndarray, encoder: Encoder) -> sparse.csr_array:
        """`_pieces`, computed only for the names that are not here."""
        order = self.names.argsort()
        rows = np.r_[order, -1][find(self.names[order], hashes)]
        new = np.flatnonzero(rows < 0)
        rows[new] = len(order) + np.arange(len(new))
        return sparse.vstack([self._matrix[:, :_BUCKETS], _pieces([names[at] for at in new], encoder)], "csr")[rows]


class Walker:
    """Steps from term to coordination to term.

    Static vectors favour the phrases that hold a seed's word. This finds the members that share no word with one.
    """

    def __init__(self, index: Index) -> None:
        series = series_of(index)
        self._keys = index.keys
        self._degrees = np.maximum(series.sum(1), 1)[:, None]
        self._discount = self._degrees**-0.7
        self._series = series
        self._shares = sparse.csr_array(series.T / series.sum(0)[:, None])

    def reach(self, examples: Index, labels: Labels) -> np.ndarray:
        """[term, list], from 0 to 1: how well a few steps from the lists' members reach each term of the corpus."""
        rows = find(self._keys, examples.keys[labels.terms])
        rows, weights = rows[rows >= 0], (labels.targets * labels.weights[:, None])[rows >= 0]
        mass, reached = np.zeros((2, len(self._keys), weights.shape[1]), np.float32)
        mass[rows] = weights / np.sqrt(self._degrees[rows])
        for _ in range(_STEPS):
            arriving = self._series @ (self._shares @ mass)
            reached += arriving
            mass = arriving / self._degrees
            mass[rows] *= weights == 0
        return np.sqrt(np.minimum(_scaled(reached * self._discount, 100), 1))


def _scaled(scores: np.ndarray, rank: int) -> np.ndarray:
    """Each column over its score at that rank, or over a small share of its highest if too few are above zero."""
    at = max(len(scores) - rank, 0)
    return scores / np.maximum(np.partition(scores, at, axis=0)[at], 0.02 * np.abs(scores).max(0) + 1e-9)


def load_retriever(db: Database, index: Index, encoder: Encoder, revision: str) -> Retriever:
    name = f"retriever {encoder.fingerprint}"
    if saved := cache.get_derived(db, name, revision):
        return Retriever.from_bytes(saved)
    names = _hashes(index.names)
    earlier = Retriever.from_bytes(saved) if (saved := cache.get_derived(db, name)) else None
    pieces = earlier.pieces(index.names, names, encoder) if earlier else _pieces(index.names, encoder)
    del saved, earlier
    patterns = _hashed_patterns(index)
    terms = np.bincount(patterns.indices, minlength=_BUCKETS)
    rarity = np.log((len(index.names) + 2) / (terms + 1)).astype(np.float16)
    patterns = _weighted(patterns, rarity)
    patterns.data *= (terms > 1)[patterns.indices]  # A pattern that one term has ties it to no other.
    patterns.eliminate_zeros()
    matrix = sparse.hstack([pieces, patterns, _spotting(index)], "csr", np.float32)
    frequency = np.minimum(np.log1p(index.counts * index.mean(index.kind != PART)), 6)
    prior = (1.5 * index.plausibility() + 0.05 * frequency).astype(np.float32)
    columns, row_starts = (array.astype(np.int32, copy=False) for array in (matrix.indices, matrix.indptr))
    retriever = Retriever(rarity, names, prior, matrix.data, columns, row_starts)
    cache.put_derived(db, name, retriever.to_bytes(), revision)
    return retriever


def _hashes(texts: list[str]) -> np.ndarray:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64, len(texts))


def _hashed_patterns(index: Index) -> sparse.csr_array:
    """[term, bucket]: how often it has the two words before it, the two after it, and one on either side."""
    words, used = np.zeros(len(index.words), np.uint32), np.zeros(len(index.words), bool)
    used[index.window] = True  # A few terms still have the whole corpus's words.
    words[used] = _hashes([index.words[at] for at in np.flatnonzero(used).tolist()]).astype(np.uint32)
    buckets = np.empty((len(index.window), 3), np.int32)
    known = np.empty(buckets.shape, np.float32)
    for shape in range(3):
        left, right = index.window[:, WINDOW - 2 + shape], index.window[:, WINDOW - 1 + shape]
        buckets[:, shape] = ((words[left] * np.uint32(0x9E3779B1) ^ words[right]) + shape) % _BUCKETS
        known[:, shape] = (left != UNKNOWN) & (right != UNKNOWN) & ((left != GAP) | (right != GAP) | (shape == 1))
    ends = np.r_[0, 3 * index.mention_ends].astype(np.int32)
    patterns = sparse.csr_array((known.ravel(), buckets.ravel(), ends), (len(index.names), _BUCKETS))
    patterns.sum_duplicates()
    patterns.eliminate_zeros()
    return patterns


def _weighted(patterns: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    patterns.data = np.log1p(patterns.data) * rarity.astype(np.float32)[patterns.indices]
    return unit_rows(patterns) * _PATTERNS


def _spotting(index: Index) -> sparse.csr_array:
    return unit_rows(sparse.csr_array(ways_spotted(index)[:, :-1])) * _SPOTTING


def _pieces(names: list[str], encoder: Encoder) -> sparse.csr_array:
    """[term, piece], scaled so that all static vectors have one length. Each distinct word is cut into pieces once."""
    ids: dict[str, int] = {}
    words = np.array([ids.setdefault(word, len(ids)) for name in names for word in name.split(" ")])
    terms = np.repeat(np.arange(len(names)), [name.count(" ") + 1 for name in names])
    pieces = sparse.csr_array(incidence(terms, words, (len(names), len(ids))) @ encoder.pieces(list(ids)))
    pieces.sort_indices()
    norms = [np.linalg.norm(pieces[at : at + 2048] @ encoder.table, axis=1) for at in range(0, len(names), 2048)]
    pieces.data /= np.repeat(np.maximum(np.concatenate([[], *norms]), 1e-6) / _NAME, np.diff(pieces.indptr))
    pieces.resize((len(names), _BUCKETS))
    return pieces
