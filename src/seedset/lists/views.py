"""The views of a term that the default grower compares: its name, its spelling, and the words around it."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from seedset.arrays import incidence, unit_rows
from seedset.lists.index import MARKS, WINDOW, Index
from seedset.lists.patterns import Contexts
from seedset.lists.ridge import View
from seedset.models.encoder import Encoder, unit
from seedset.text.tagger import shape
from seedset.text.terms import CAPITALS, NAME, NO_TYPE, PART, PHRASE


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    counts = sparse.csr_array(counts, copy=True)
    terms = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((counts.shape[0] + 2) / (terms + 1)) * (terms > 1)
    counts.data = (np.log1p(counts.data) * rarity[counts.indices]).astype(np.float32)
    counts.eliminate_zeros()
    return unit_rows(counts)


def centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(0))


def _bags(rows: Iterable[Sequence[str]]) -> sparse.csr_array:
    ids: dict[str, int] = {}
    columns = [[ids.setdefault(feature, len(ids)) for feature in row] for row in rows]
    terms = np.repeat(np.arange(len(columns)), [len(row) for row in columns])
    return incidence(terms, np.array([column for row in columns for column in row]), (len(columns), len(ids)))


def spelling_views(names: Sequence[str]) -> dict[str, View]:
    words = [name.lower().split() for name in names]
    return {
        "words": tf_idf(_bags([*w, f"^{w[0]}", f"{w[-1]}$", f"-{w[-1][-2:]}", f"-{w[-1][-3:]}"] for w in words)),
        "shape": unit_rows(
            _bags(
                [shape(name), f"{min(len(w), 5)} words", f"^{shape(name[0])}"]
                for name, w in zip(names, words, strict=True)
            )
        ),
    }


def letters_view(names: Sequence[str]) -> sparse.csr_array:
    return tf_idf(_bags([f"^{name}$"[at : at + 4] for at in range(len(name) - 1)] for name in names))


def context_views(contexts: Contexts, encoder: Encoder) -> dict[str, View]:
    windows = contexts.windows
    vectors = encoder.static([""] * len(MARKS) + contexts.words[len(MARKS) :])
    counts = contexts.counts.log1p()
    sides = []
    for side in (windows[:, :WINDOW][:, ::-1], windows[:, WINDOW:]):
        nearness = np.tile(np.float32(0.6) ** np.arange(WINDOW, dtype=np.float32), len(side))
        words = sparse.csr_array((nearness, side.ravel(), np.arange(len(side) + 1) * WINDOW), (len(side), len(vectors)))
        sides.append(tf_idf(counts @ words) @ vectors)
    return {
        "patterns": tf_idf(contexts.counts @ contexts.patterns()[1]),
        "surroundings": centred(unit(np.hstack(sides))),
    }


def views_of(
    names: Sequence[str], vectors: np.ndarray, kinds: np.ndarray | None, contexts: Contexts, encoder: Encoder
) -> tuple[dict[str, View], np.ndarray]:
    """The views that a graph and a corpus both give of terms with these vectors and kinds, and one coarse view."""
    views = {"name": centred(vectors), **spelling_views(names), **context_views(contexts, encoder)}
    if kinds is None:
        return views, centred(vectors)
    by_name, by_context = (centred(kinds[:, side].astype(np.float32)) for side in (0, 1))
    return views | {"kind by name": by_name, "kind by context": by_context}, centred(by_name + by_context)


def mention_views(index: Index) -> dict[str, View]:
    """What only a corpus tells: where a term occurs, how it was spotted, and what it is listed with."""
    series = series_of(index)
    fellows = unit_rows(series) @ unit_rows(series).T
    sources = incidence(index.term, index.source, (len(index.names), int(index.source.max()) + 1)).astype(bool)
    return {
        "sources": tf_idf(sources.astype(np.float32)),
        "spotting": centred(unit(ways_spotted(index))),
        "series": unit_rows(sparse.csr_array(fellows)),
    }


def ways_spotted(index: Index) -> np.ndarray:
    """[term, way]: the share of its mentions that were found in each way, and then of each type of name or of none."""
    ways = [index.kind & bit > 0 for bit in (NAME, CAPITALS, PHRASE)] + [index.kind == PART]
    return np.array([index.mean(way) for way in ways + [index.name_type == at for at in range(NO_TYPE + 1)]]).T


def series_of(index: Index) -> sparse.csr_array:
    """[term, coordination]"""
    used = np.bincount(index.series[1]) > 0
    return incidence(index.series[0], (used.cumsum() - 1)[index.series[1]], (len(index.names), used.sum()))
