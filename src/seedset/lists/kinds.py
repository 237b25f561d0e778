"""Vectors for what kind of thing a term is, rather than what topic it belongs to.

A sentence encoder puts `robot` near `robotics`. Two small networks, one over a name and one over the words around a
mention, learned from unlabelled Wikipedia to put a term near those that could take its place. See `training/kinds.py`.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors import safe_open
from scipy import sparse
from xxhash import xxh32_intdigest

from seedset.arrays import incidence
from seedset.lists.patterns import Contexts
from seedset.models.encoder import Encoder, unit
from seedset.models.hub import WEIGHTS
from seedset.text.tagger import shape

SPELLING_BUCKETS = 2048
_BLOCK = 8192


def spelling_features(names: Sequence[str]) -> sparse.csr_array:
    """[name, bucket]: its shape, length and ending, which the encoder does not see or does not keep."""
    features = [
        (
            shape(name),
            f"^{shape(name[:2])}",
            f"{shape(name.split()[-1])}$",
            f"{name.count(' ')} spaces",
            f"-{name[-2:]}",
        )
        for name in names
    ]
    buckets = np.array([[xxh32_intdigest(f.encode()) % SPELLING_BUCKETS for f in row] for row in features])
    return incidence(
        np.repeat(np.arange(len(names)), buckets.shape[1]), buckets.ravel(), (len(names), SPELLING_BUCKETS)
    )


def word_vectors(words: Sequence[str], encoder: Encoder) -> np.ndarray:
    """Static vectors, with that of a full stop for a sentence's edge and zeros for an unknown word."""
    return encoder.static([{"": ".", "…": ""}.get(word, word) for word in words])


@cache
def _weights() -> tuple[str, dict[str, np.ndarray]]:
    with safe_open(WEIGHTS / "kinds.safetensors", "np") as file:
        return file.metadata()["encoder"], {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118


def _linear(name: str, x: np.ndarray) -> np.ndarray:
    weights = _weights()[1]
    return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def trained_for(encoder: Encoder) -> bool:
    return encoder.fingerprint == _weights()[0]


def kinds_of(names: Sequence[str], vectors: np.ndarray, contexts: Contexts, encoder: Encoder) -> np.ndarray:
    """[term, 2, dim]: each term's kind by its name, which has these `vectors`, and by its contexts."""
    hidden = _linear("name_in", vectors) + spelling_features(names) @ _weights()[1]["spelling.weight"]
    by_name = unit(_linear("name_out", np.maximum(hidden, 0)))
    words, windows = _linear("word", word_vectors(contexts.words, encoder)), contexts.windows
    blocks = (words[block].reshape(len(block), -1) for block in np.split(windows, range(_BLOCK, len(windows), _BLOCK)))
    places = np.vstack([_linear("window_out", np.maximum(_linear("window_in", block), 0)) for block in blocks])
    return np.stack([by_name, unit(contexts.counts.log1p() @ unit(places))], 1).astype(np.float16)
