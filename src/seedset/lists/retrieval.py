"""The cheap first step: scoring every term of the corpus to draw up a shortlist for the encoder."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from seedset.arrays import Packed, incidence, scramble, unit_rows
from seedset.lists.index import Index
from seedset.lists.patterns import Contexts
from seedset.lists.ridge import Labels, margins, solve
from seedset.lists.views import series_of
from seedset.models.encoder import Encoder
from seedset.store import cache
from seedset.store.database import Database
from seedset.text.terms import CAPITALS, NAME, NO_TYPE, PART, PHRASE

_BUCKETS = 2**20
_SHAPES = ((2, 0), (0, 2), (1, 1))
_NAME, _PATTERNS, _SPOTTING = np.sqrt([0.25, 0.25, 0.1], dtype=np.float32)
_RIDGE = 0.5
_STEPS = 3
_WAYS = 4 + NO_TYPE  # of being spotted


@dataclass(frozen=True)
class Retriever(Packed):
    """Sparse features of every term. The first columns are word pieces, which stand for their static vectors."""

    rarity: np.ndarray  # of each bucket of patterns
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
        pieces = len(encoder.table)
        rows = _features(examples, encoder, _hashed_patterns(examples), self.rarity)[labels.terms]
        vectors, rest = rows[:, :pieces] @ encoder.table, rows[:, pieces:]
        dual = (solve([vectors, rest], _RIDGE / labels.weights) @ labels.targets).astype(np.float32)
        weights = np.vstack([encoder.table @ (vectors.T @ dual), rest.T @ dual], dtype=np.float32)
        return margins(_scaled(self._matrix @ weights, 15), 0.3) + self.prior[:, None]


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
        keys = examples.keys[labels.terms]
        rows = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        spotted = self._keys[rows] == keys
        rows, weights = rows[spotted], (labels.targets * labels.weights[:, None])[spotted]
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
    name = f"retriever features {encoder.fingerprint}"
    if saved := cache.get_derived(db, name):
        return Retriever.from_bytes(saved)
    patterns = _hashed_patterns(index)
    rarity = np.log((len(index.names) + 2) / (np.bincount(patterns.indices, minlength=_BUCKETS) + 1)).astype(np.float16)
    matrix = _features(index, encoder, patterns, rarity)
    shared = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1
    shared[:_BUCKETS] = True
    matrix.data *= shared[matrix.indices]
    matrix.eliminate_zeros()
    frequency = np.minimum(np.log1p(index.counts * index.mean(index.kind != PART)), 6)
    prior = (1.5 * index.plausibility() + 0.05 * frequency).astype(np.float32)
    retriever = Retriever(rarity, prior, matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32))
    cache.put_derived(db, name, retriever.to_bytes(), revision)
    return retriever


def _hashed_patterns(index: Index) -> sparse.csr_array:
    codes = Contexts.of_index(index).codes(_SHAPES)
    terms = index.term[np.nonzero(codes >= 0)[0]]
    return incidence(terms, scramble(codes[codes >= 0]) % _BUCKETS, (len(index.names), _BUCKETS))


def _features(index: Index, encoder: Encoder, patterns: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    patterns = patterns.log1p()
    patterns.data *= rarity[patterns.indices]
    ways = [index.kind & NAME > 0, index.kind & CAPITALS > 0, index.kind & PHRASE > 0, index.kind == PART]
    spotting = np.array([index.mean(way) for way in (*ways, *(index.name_type == t for t in range(NO_TYPE)))]).T
    blocks = [
        _pieces(index.names, encoder) * _NAME,
        unit_rows(patterns) * _PATTERNS,
        unit_rows(sparse.csr_array(spotting)) * _SPOTTING,
    ]
    return sparse.hstack(blocks, "csr", np.float32)


def _pieces(names: list[str], encoder: Encoder) -> sparse.csr_array:
    """[term, piece], scaled so that the static vectors have length 1. Each distinct word is cut into pieces once."""
    ids: dict[str, int] = {}
    words = np.array([ids.setdefault(word, len(ids)) for name in names for word in name.split(" ")])
    terms = np.repeat(np.arange(len(names)), [name.count(" ") + 1 for name in names])
    pieces = sparse.csr_array(incidence(terms, words, (len(names), len(ids))) @ encoder.pieces(list(ids)))
    norms = [np.linalg.norm(pieces[at : at + 2048] @ encoder.table, axis=1) for at in range(0, len(names), 2048)]
    pieces.data /= np.repeat(np.maximum(np.concatenate([[], *norms]), 1e-6), np.diff(pieces.indptr))
    pieces.resize((len(names), _BUCKETS))
    return pieces
