"""Records of arrays, as the workspace keeps them, and small tools for arrays."""

import json
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from safetensors.numpy import load, save
from scipy import sparse


@dataclass(frozen=True)
class Packed:
    """A record whose fields are arrays or lists of strings, saved as safetensors."""

    def to_bytes(self) -> bytes:
        arrays = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, list):
                arrays[f"{field.name}.json"] = np.frombuffer(
                    json.dumps(value, separators=(",", ":")).encode(), np.uint8
                )
            else:
                arrays[field.name] = np.ascontiguousarray(value)
        return save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = load(data)
        lists = {
            name.removesuffix(".json"): json.loads(arrays.pop(name).tobytes()) for name in [*arrays] if "." in name
        }
        return cls(**arrays, **lists)


def narrow(numbers: np.ndarray) -> np.ndarray:
    """Whole numbers, none negative, in the smallest type that holds them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def scramble(numbers: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each number (SplitMix64), to sample by without a random state."""
    x = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> 27)) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> 31)


def find(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted number in a sorted array, or -1."""
    if not len(ordered):
        return np.full(wanted.shape, -1, np.int32)
    places = ordered.searchsorted(wanted).astype(np.int32)
    return np.where(ordered.take(places, mode="clip") == wanted, places, -1)


def renumbered(numbers: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Each number's place among those that are `used`."""
    places = np.zeros(used.max() + 1, np.min_scalar_type(len(used)))
    places[used] = np.arange(len(used))
    return places[numbers]


def ranges(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers of all the ranges, one range after another."""
    sizes = stops - starts
    return np.repeat(stops - sizes.cumsum(), sizes) + np.arange(sizes.sum())


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    norms = np.sqrt(matrix.power(2).sum(1))
    scales = np.repeat((1 / np.maximum(norms, 1e-9)).astype(np.float32), np.diff(matrix.indptr))
    return sparse.csr_array((matrix.data * scales, matrix.indices, matrix.indptr), matrix.shape)
