"""The vectors that nodes start from: a text encoder's, or the mean of word vectors as in the paper."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xxhash
from scipy import sparse

from seedset.models.encoder import Encoder, unit
from seedset.readers.graphs import SLOT
from seedset.readers.vectors import WordVectors, read_vectors

BEFORE, MIDDLE, AFTER = range(3)  # Where the entity stands in a pattern.


@dataclass(frozen=True)
class FeatureSpace:
    """An encoder's weights only mean something on the features that it was trained on, which `fingerprint` names."""

    name: str
    fingerprint: str
    names: Callable[[Sequence[str]], np.ndarray]
    words: Callable[[Sequence[str]], np.ndarray]  # The cheap kind of vector, for the many patterns.


def feature_space(encoder: Encoder, vectors: Path | None = None) -> FeatureSpace:
    if vectors is None:
        return FeatureSpace(encoder.name, encoder.fingerprint, encoder.encode, encoder.static)
    known = read_vectors(vectors)

    def mean(texts: Sequence[str]) -> np.ndarray:
        return _mean_vectors(known, texts)

    return FeatureSpace(vectors.name, xxhash.xxh3_64_hexdigest(known.table.data), mean, mean)


def _mean_vectors(known: WordVectors, texts: Sequence[str]) -> np.ndarray:
    cells = [
        (at, row)
        for at, text in enumerate(texts)
        for word in re.findall(r"\w+(?:[-.']\w+)*|\S", text)
        if (row := known.rows.get(word, known.rows.get(word.lower()))) is not None
    ]
    places = tuple(np.array(cells, np.int64).reshape(-1, 2).T)
    return unit(
        sparse.csr_array((np.ones(len(cells), np.float32), places), (len(texts), len(known.table))) @ known.table
    )


def entity_features(entities: Sequence[str], names: np.ndarray) -> np.ndarray:
    """[entity, feature]: the name's vector, then its shape, which a lower-casing model cannot see."""
    return _joined(names, [_shape(entity) for entity in entities])


def _shape(name: str) -> list[bool]:
    words = name.split() or [""]
    return [
        name.isupper(),
        name.islower(),
        words[0][:1].isupper(),
        words[-1][:1].isupper(),
        any(map(str.isdigit, name)),
        len(words) == 1,
        len(words) == 2,
        len(name) <= 4,
    ]


def pattern_features(patterns: Sequence[str], space: FeatureSpace) -> np.ndarray:
    """[pattern, feature]: the vector of its words, with those beside the entity counted twice, then its link type."""
    sides = (pattern.partition(SLOT)[::2] for pattern in patterns)
    texts = [" ".join([left, right, *left.split()[-1:], *right.split()[:1]]) for left, right in sides]
    return _joined(space.words(texts), np.eye(3)[link_types(patterns)])


def link_types(patterns: Sequence[str]) -> np.ndarray:
    return np.array([BEFORE if p.startswith(SLOT) else AFTER if p.endswith(SLOT) else MIDDLE for p in patterns])


def _joined(vectors: np.ndarray, flags: Sequence[Sequence[bool]] | np.ndarray) -> np.ndarray:
    """Unit vectors are scaled so that each of their numbers, like a flag, is about 1 in size."""
    return np.hstack([vectors * np.float32(vectors.shape[1] ** 0.5), np.array(flags, np.float32)], dtype=np.float32)
