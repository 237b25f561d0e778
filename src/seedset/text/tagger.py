"""A small convolutional tagger of parts of speech and names, cheap enough to read a whole corpus.

`training/tagger.py` distils it from a transformer. Weights and activations are whole numbers, held in floats, so every
sum is exact and a token's tags do not depend on the shard or the machine that it is tagged in.
"""

import json
import re
from array import array
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat

import numpy as np
from safetensors import safe_open

from seedset.models.hub import WEIGHTS
from seedset.text.tokens import Tokens

OTHER, NOUN, PROPER, ADJECTIVE, PARTICIPLE, GERUND, NUMBER = PARTS = range(7)
OUTSIDE, BEGIN, INSIDE = PLACES = range(3)
NAME_TYPES = ("person", "organisation", "place", "other")
HEADS = (len(PARTS), len(PLACES), len(NAME_TYPES))

ACTIVATION_SCALE, WEIGHT_SCALE = 16, 128
_BLOCK = 1024
_RUN_ON = re.compile("(?<=XX)X+|(?<=xx)x+|(?<=ddddd)d+")


@dataclass(frozen=True)
class Tags:
    part: np.ndarray  # one of PARTS for each token
    place: np.ndarray  # one of PLACES, in a name
    name_type: np.ndarray  # an index into NAME_TYPES, if it is in a name


@cache
def _kind(character: str) -> str:
    return "X" if character.isupper() else "x" if character.isalpha() else "d" if character.isdigit() else character


def shape(word: str) -> str:
    """`Xxx-d` for `Covid-19`: the kinds of its characters, with long runs cut short."""
    return _RUN_ON.sub("", "".join(map(_kind, word[:24])))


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
def _rows(form: str) -> bytes:
    """The embedding's rows for a token's features."""
    return array("I", map(_weights()[0].get, features(form), repeat(0))).tobytes()


def tag(tokens: Tokens) -> Tags:
    weights = _weights()[1]
    rows = np.frombuffer(b"".join(map(_rows, tokens.forms)), np.uint32).reshape(len(tokens.forms), -1)
    embedded = np.add.reduce([weights["embedding"].take(column, 0) for column in rows.T])  # [form, width]
    embedded[0] = 0
    kernels = weights["kernels"] / WEIGHT_SCALE
    seen = embedded @ kernels[0].reshape(3, -1, kernels.shape[2])  # [place, form, width]: the first layer, form by form
    padded = np.pad(tokens.form, len(kernels))
    blocks = (padded[at : at + _BLOCK + 2 * len(kernels)] for at in range(0, len(tokens.form), _BLOCK))
    part, place, name_type = np.hstack([_tag_block(block, embedded, seen, kernels) for block in blocks])
    part[tokens.form == 0], place[tokens.form == 0] = OTHER, OUTSIDE
    return Tags(part, place, name_type)


def _tag_block(forms: np.ndarray, embedded: np.ndarray, seen: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    """[head, token]. Each layer uses up one token at either end, and gaps stop it from seeing other sentences."""
    weights, x = _weights()[1], embedded.take(forms, 0)
    for layer, (kernel, bias) in enumerate(zip(kernels, weights["biases"], strict=True)):
        if layer:
            x[forms == 0] = 0
            y = _convolved(x, kernel)
        else:
            y = seen[0].take(forms[:-2], 0) + seen[1].take(forms[1:-1], 0) + seen[2].take(forms[2:], 0)
        y += bias
        np.rint(np.maximum(y, 0, out=y), out=y)
        x, forms = np.add(y, x[1:-1], out=y), forms[1:-1]
    scores = x @ weights["output"] + weights["output_bias"] * WEIGHT_SCALE
    return np.array([head.argmax(1) for head in np.split(scores, np.cumsum(HEADS)[:-1], axis=1)], np.uint8)


def _convolved(x: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """Every third window of three tokens follows the last in memory, so no window has to be copied."""
    y = np.empty_like(x[2:])
    for first in range(3):
        out = y[first::3]
        np.matmul(x[first : first + 3 * len(out)].reshape(-1, len(kernel)), kernel, out=out)
    return y
