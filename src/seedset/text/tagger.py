"""A small convolutional tagger of parts of speech and names, cheap enough to read a whole corpus.

`training/tagger.py` distils it from a transformer. Weights and activations are whole numbers, held in floats, so every
sum is exact and a token's tags do not depend on the shard or the machine that it is tagged in.
"""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from safetensors import safe_open

from seedset.models.hub import WEIGHTS
from seedset.text.tokens import Tokens

OTHER, NOUN, PROPER, ADJECTIVE, PARTICIPLE, GERUND, NUMBER = PARTS = range(7)
OUTSIDE, BEGIN, INSIDE = PLACES = range(3)
NAME_TYPES = ("person", "organisation", "place", "other")
HEADS = (len(PARTS), len(PLACES), len(NAME_TYPES))

ACTIVATION_SCALE, WEIGHT_SCALE = 16, 128
_BLOCK = 2048


@dataclass(frozen=True)
class Tags:
    part: np.ndarray  # one of PARTS for each token
    place: np.ndarray  # one of PLACES, in a name
    name_type: np.ndarray  # an index into NAME_TYPES, if it is in a name


@lru_cache(maxsize=50_000)
def shape(word: str) -> str:
    """`Xxx-d` for `Covid-19`: the kinds of its characters, with long runs cut short."""
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word[:24])
    return re.sub(r"([Xx])\1\1+", r"\1\1", re.sub("d{5,}", "ddddd", kinds))


def features(form: str) -> tuple[str, ...]:
    """What the tagger knows of a token. The first is the word itself."""
    word = form.lstrip()
    low = word.lower()
    return f"w{low}", f"p{low[:3]}", f"e{low[-2:]}", f"E{low[-4:]}", f"s{form[:1] == ' ':d}{shape(word)}"


@cache
def _weights() -> tuple[dict[str, int], dict[str, np.ndarray]]:
    with safe_open(WEIGHTS / "tagger.safetensors", "np") as file:
        rows = {feature: row for row, feature in enumerate(json.loads(file.metadata()["features"]), 1)}
        return rows, {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118


@lru_cache(maxsize=200_000)
def _rows(form: str) -> tuple[int, ...]:
    rows = _weights()[0]
    return tuple(rows.get(feature, 0) for feature in features(form))


def tag(tokens: Tokens) -> Tags:
    weights = _weights()[1]
    embedded = sum(weights["embedding"][column] for column in np.array([_rows(form) for form in tokens.forms]).T)
    layers = len(weights["kernels"])
    padded = np.pad(tokens.form, layers)
    blocks = (padded[at : at + _BLOCK + 2 * layers] for at in range(0, len(tokens.form), _BLOCK))
    part, place, name_type = np.hstack([_tag_block(embedded[block], block == 0) for block in blocks])  # type: ignore[index]
    part[tokens.form == 0], place[tokens.form == 0] = OTHER, OUTSIDE
    return Tags(part, place, name_type)


def _tag_block(x: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """[head, token]. Each layer uses up one token at either end, and gaps stop it from seeing other sentences."""
    weights = _weights()[1]
    for kernel, bias in zip(weights["kernels"], weights["biases"], strict=True):
        x[gaps] = 0
        y = np.hstack([x[:-2], x[1:-1], x[2:]]) @ (kernel / WEIGHT_SCALE)
        y += bias
        x = x[1:-1] + np.rint(np.maximum(y, 0, out=y), out=y)
        gaps = gaps[1:-1]
    scores = x @ weights["output"] + weights["output_bias"] * WEIGHT_SCALE
    return np.array([head.argmax(1) for head in np.split(scores, np.cumsum(HEADS)[:-1], axis=1)], np.uint8)
