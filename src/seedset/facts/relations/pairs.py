"""Pairs of mentions as vectors that no relation has been chosen for: what `learn` compares with its examples."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse

from seedset.facts.encoder.pieces import BASE_MODEL, TYPES, tokenizer
from seedset.facts.encoder.reading import Arrays, Reading
from seedset.facts.records import Mention
from seedset.models.encoder import load_encoder, unit
from seedset.models.hub import WEIGHTS

if TYPE_CHECKING:
    from seedset.facts.encoder.reader import Encoded

#: The mean and whitening of the encoder's vectors, and each word piece's rarity, over its training documents.
BACKGROUND = WEIGHTS / "pairs.safetensors"

_PAIRS_A_SPAN = 2.5
_BAG = 12  # word pieces
_REACH = 4  # pieces from a mention, at which a word counts 1/e as much
_BYTE = 400  # Unit vectors are stored in a byte for each number.


@cache
def background() -> Arrays:
    return {name: array.astype(np.float32) for name, array in load_file(BACKGROUND).items()}


def likely_pairs(encoded: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """[pair, 2] spans, the earlier first, and the log-chance that each pair is in any relation at all.

    Two entities keep at most two pairs of their mentions. Pairs of known spans come before all others.
    """
    entities, named = encoded.entities, np.array([span.kind == "name" for span in encoded.spans])
    usable = (np.bincount(entities, named)[entities] > 0) & (
        encoded.known | (encoded.types.argmax(1) != TYPES.index("number"))
    )
    logits, sure = encoded.scores.linked.cpu().numpy(), np.log(np.where(named, 1, encoded.certainty))
    linked = sure[:, None] + sure - np.logaddexp(0, -(logits + logits.T) / 2)
    sentence = encoded.pieces.sentence[[span.first for span in encoded.spans]]
    known = np.bincount(entities, encoded.known)[entities] > 0
    merit = linked + 2 * (sentence[:, None] == sentence) + 100 * (known[:, None] & known)
    pairs = np.argwhere(np.triu(usable[:, None] & usable & (entities[:, None] != entities)))
    kept: list[list[int]] = []
    counts: Counter[frozenset[int]] = Counter()
    for pair in pairs[np.argsort(-merit[*pairs.T], kind="stable")].tolist():
        counts[between := frozenset(entities[pair].tolist())] += 1
        if counts[between] <= 2:
            kept.append(pair)
        if len(kept) >= _PAIRS_A_SPAN * len(entities):
            break
    chosen = np.array(kept, np.int16).reshape(-1, 2)
    return chosen, linked[*chosen.T]


def raw_vectors(encoded: Encoded, pairs: np.ndarray) -> Arrays:
    """The [pair, direction, dim] vectors of the pairs, and the [entity, dim] vectors of the entities' names."""
    first, second = pairs.T.astype(int)
    vectors = encoded.scores.pairs.float().cpu().numpy()
    _, names, inside = _layout(encoded)
    entities = names @ (inside / inside.sum(1, keepdims=True)) @ encoded.hidden.cpu().numpy()
    return {"pair": np.stack([vectors[first, second], vectors[second, first]], 1), "entity": entities}


def pair_arrays(encoded: Encoded) -> Arrays:
    """What a reading keeps for `learn`."""
    pairs, linked = likely_pairs(encoded)
    arrays = {"pairs": pairs, "linked": linked.astype(np.float16)}
    for name, vectors in raw_vectors(encoded, pairs).items():
        white = unit((vectors - background()[f"{name} mean"]) @ background()[f"{name} whitening"])
        arrays[name] = np.clip(white * _BYTE, -127, 127).round().astype(np.int8)

    pieces, (members, names, inside) = encoded.pieces, _layout(encoded)
    at, (first, last) = np.arange(len(pieces.ids)), np.array([span[:2] for span in encoded.spans]).T
    free = ~inside[names.any(0)].any(0)
    away = np.maximum(at - last[:, None], first[:, None] - at).clip(0)
    near = np.exp(-away / _REACH) * (pieces.sentence == pieces.sentence[first, None]) * free  # [span, piece]
    earlier, later = pairs.T
    between = (at > last[earlier, None]) & (at < first[later, None])
    bags = {
        "words": near[later] * (between + 0.15) + 0.15 * near[earlier],
        "name": names @ inside,
        "around": members @ near,
    }
    for name, weights in bags.items():
        weights = np.pad(weights * background()["rarity"][pieces.ids], ((0, 0), (0, _BAG)))
        chosen = np.argsort(-weights, 1, kind="stable")[:, :_BAG]
        arrays[f"{name} pieces"] = np.pad(pieces.ids, (0, _BAG))[chosen].astype(np.uint16)
        arrays[f"{name} weights"] = np.take_along_axis(weights, chosen, 1).astype(np.float16)
    return {name: np.ascontiguousarray(array) for name, array in arrays.items()}


def _layout(encoded: Encoded) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """[entity, span] membership, the same for names alone as shares, and [span, piece] membership."""
    members = (np.unique(encoded.entities)[:, None] == encoded.entities).astype(np.float32)
    names = members * np.array([span.kind == "name" for span in encoded.spans], np.float32)
    at, (first, last) = np.arange(len(encoded.pieces.ids)), np.array([span[:2] for span in encoded.spans]).T
    inside = ((at >= first[:, None]) & (at <= last[:, None])).astype(np.float32)
    return members, names / np.maximum(names.sum(1, keepdims=True), 1), inside


@cache
def _word_vectors() -> np.ndarray:
    return unit(load_encoder(BASE_MODEL).table)


def words_vector(text: str) -> np.ndarray:
    """A text as the `words` view has it."""
    ids = tokenizer().encode(text, add_special_tokens=False).ids
    return unit(background()["rarity"][ids] @ _word_vectors()[ids])


@dataclass(frozen=True)
class Candidates:
    """The ordered pairs of some readings, as unit vectors in several views."""

    readings: Sequence[Reading]
    reading: np.ndarray  # [pair]
    spans: np.ndarray  # [pair, role], in its reading
    entities: np.ndarray  # [pair, role]: rows of the entities' views
    linked: np.ndarray  # [pair]
    together: np.ndarray  # [pair]: whether both are in one sentence
    #: Each view's vectors, and the row of them that each pair has.
    views: dict[str, tuple[np.ndarray, np.ndarray]]

    @classmethod
    def of(cls, readings: Sequence[Reading]) -> Candidates | None:
        """None if the readings have no pair."""
        readings = [reading for reading in readings if len(reading.arrays.get("pairs", ()))]
        if not readings:
            return None
        spans, entities, together, types, offset = [], [], [], [], 0
        for reading in readings:
            pairs = reading.arrays["pairs"].astype(int)
            firsts, entity = np.unique(reading.arrays["spans"][:, 3], return_inverse=True)
            sentence = np.array([mention.sentence for mention in reading.spans])
            spans.append(both_ways := np.stack([pairs, pairs[:, ::-1]], 1).reshape(-1, 2))
            entities.append(offset + entity[both_ways])
            together.append(sentence[both_ways[:, 0]] == sentence[both_ways[:, 1]])
            types.append(reading.arrays["types"][firsts])
            offset += len(firsts)

        def joined(name: str) -> np.ndarray:
            return np.concatenate([reading.arrays[name] for reading in readings])

        def bags(name: str) -> np.ndarray:
            ids, weights = joined(f"{name} pieces"), joined(f"{name} weights").astype(np.float32)
            parts = weights.ravel(), ids.ravel().astype(np.int32), np.arange(0, ids.size + 1, _BAG)
            return unit(sparse.csr_array(parts, (len(ids), len(_word_vectors()))) @ _word_vectors())

        roles = np.concatenate(entities)
        rows, vectors = np.arange(len(roles)), joined("pair")
        views = {
            "pair": (vectors.reshape(len(rows), -1) / np.float32(_BYTE), rows),
            "words": (bags("words"), rows // 2),
        }
        own = {"entity": joined("entity") / np.float32(_BYTE), "name": bags("name"), "around": bags("around")}
        for name, vectors in (own | {"type": np.concatenate(types).astype(np.float32)}).items():
            views |= {f"subject {name}": (vectors, roles[:, 0]), f"object {name}": (vectors, roles[:, 1])}
        number = np.repeat(np.arange(len(readings)), [len(some) for some in spans])
        linked = np.repeat(joined("linked"), 2).astype(np.float32)
        return cls(readings, number, np.concatenate(spans), roles, linked, np.concatenate(together), views)

    def mentions(self, row: int) -> tuple[Reading, Mention, Mention]:
        reading = self.readings[self.reading[row]]
        return reading, reading.spans[self.spans[row, 0]], reading.spans[self.spans[row, 1]]

    @cached_property
    def names(self) -> list[list[str]]:
        """Each entity's names, in the order of its rows."""
        names: list[list[str]] = []
        for reading in self.readings:
            by_entity: dict[int, list[str]] = {}
            for mention, entity in zip(reading.spans, reading.arrays["spans"][:, 3].tolist(), strict=True):
                by_entity.setdefault(entity, []).extend(
                    [reading.spelling(mention)] * (mention.form in ("name", "value"))
                )
            names += by_entity.values()
        return names
