"""Sentences as word pieces, cropped to what lies near their two arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from seedset.models.device import device
from seedset.readers.labelled import Sentence, Span

SHAPES = 5  # padding, other, capitalised, capitals, number
_LONGEST_ARGUMENT = 16


@dataclass(frozen=True)
class Window:
    pieces: np.ndarray  # [piece, 4]: id, shape, and signed distance from the head and from the tail (0 within it)
    types: tuple[int, int]


@dataclass(frozen=True)
class Batch:
    """Padded windows. All but `types` [sentence, 2] are [sentence, piece]."""

    ids: Tensor
    shapes: Tensor
    from_head: Tensor
    from_tail: Tensor
    types: Tensor

    @property
    def mask(self) -> Tensor:
        return self.shapes > 0

    @property
    def arguments(self) -> Tensor:
        """[sentence, 2, piece]: which pieces are the head's, and which the tail's."""
        return torch.stack([self.from_head == 0, self.from_tail == 0], 1) & self.mask[:, None]


def crop(sentences: Sequence[Sentence], tokenizer: Tokenizer, *, outer: int, inner: int) -> list[np.ndarray]:
    """Each sentence's pieces within `inner` of an argument if they lie between the two, else within `outer`."""
    texts = list(dict.fromkeys(sentence.text for sentence in sentences))
    read = {}
    for text, encoding in zip(texts, tokenizer.encode_batch(texts, add_special_tokens=False), strict=True):
        offsets = encoding.offsets or [(0, 0)]
        shapes = [_shape(text[start:end]) for start, end in offsets]
        read[text] = np.array([encoding.ids or [0], shapes]).T, np.array(offsets)
    cropped = []
    for sentence in sentences:
        pieces, places = read[sentence.text]
        head, tail = _distances(places, sentence.head), _distances(places, sentence.tail)
        near = np.minimum(abs(head), abs(tail)) <= np.where(head * tail < 0, inner, outer)
        cropped.append(np.column_stack([pieces, head, tail])[near])
    return cropped


def _shape(piece: str) -> int:
    return 4 if piece[:1].isdigit() else 3 if len(piece) > 1 and piece.isupper() else 2 if piece[:1].isupper() else 1


def _distances(offsets: np.ndarray, span: Span) -> np.ndarray:
    first = min(int(np.searchsorted(offsets[:, 1], span[0], "right")), len(offsets) - 1)
    last = min(max(int(np.searchsorted(offsets[:, 0], span[1])) - 1, first), first + _LONGEST_ARGUMENT - 1)
    places = np.arange(len(offsets))
    return np.minimum(places - first, 0) + np.maximum(places - last, 0)


def pad(windows: Sequence[Window]) -> Batch:
    padded = np.zeros((len(windows), max(len(window.pieces) for window in windows), 4), np.int64)
    for row, window in enumerate(windows):
        padded[row, : len(window.pieces)] = window.pieces
    ids, shapes, from_head, from_tail = torch.from_numpy(padded).to(device()).unbind(-1)
    return Batch(ids, shapes, from_head, from_tail, torch.tensor([w.types for w in windows], device=device()))


def buckets(windows: Sequence[Window], size: int, rng: np.random.Generator | None = None) -> Iterator[np.ndarray]:
    """The rows of each batch. Rows of like length go together, so little time goes on padding."""
    lengths = np.array([len(window.pieces) for window in windows], float)
    order = np.argsort(lengths if rng is None else lengths + rng.uniform(0, 3, len(lengths)), kind="stable")
    starts = np.arange(0, len(order), size)
    for start in starts if rng is None else rng.permutation(starts):
        yield order[start : start + size]
