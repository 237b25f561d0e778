"""The two networks that score a sentence's labels: a piecewise CNN, and a transformer with entity markers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from seedset.facts.classifiers.windows import SHAPES, Batch, Window, crop
from seedset.models.encoder import Encoder, unit
from seedset.models.transformer import load_transformer
from seedset.readers.labelled import Sentence


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch: int
    rate: float
    decay: float
    fewest_steps: int  # A small set gets more epochs, to reach this.


class Network(nn.Module):
    """Maps a `Batch` to [sentence, label] logits."""

    recipe: ClassVar[Recipe]

    def __init__(self, encoder: Encoder, types: Sequence[str]) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_str(encoder.tokenizer.to_str())
        self.tokenizer.no_truncation()
        self.type_ids = {name: number for number, name in enumerate(types, 1)}

    def windows(self, sentences: Sequence[Sentence]) -> list[Window]:
        types = [(self.type_ids.get(one.types[0], 0), self.type_ids.get(one.types[1], 0)) for one in sentences]
        return list(map(Window, self._pieces(sentences), types))

    def rates(self) -> list[tuple[nn.Module, float]]:
        """Parts that learn at their own multiple of the recipe's rate."""
        return []

    def _pieces(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        raise NotImplementedError

    def _types(self, batch: Batch) -> Tensor:
        """Types are sometimes hidden in training, so that sentences without them are classified too."""
        return batch.types * (torch.rand_like(batch.types[:, :1].float()) > 0.1) if self.training else batch.types


class Pcnn(Network):
    """Zeng et al. 2015, with the arguments' own vectors beside the pooled pieces, as in Zeng et al. 2014.

    Word vectors are the encoder's piece table. They stay fixed, so a saved model does not hold them.
    """

    recipe = Recipe(epochs=12, batch=64, rate=2e-3, decay=0.1, fewest_steps=400)
    words: Tensor
    _FILTERS, _REACH, _SMALL = 256, 30, 16

    def __init__(self, encoder: Encoder, labels: int, types: Sequence[str]) -> None:
        super().__init__(encoder, types)
        width = encoder.table.shape[1]
        self.register_buffer("words", torch.from_numpy(unit(encoder.table) * width**0.5 / 2), persistent=False)
        self.from_head = nn.Embedding(2 * self._REACH + 1, self._SMALL)
        self.from_tail = nn.Embedding(2 * self._REACH + 1, self._SMALL)
        self.shapes = nn.Embedding(SHAPES, self._SMALL)
        self.types = nn.Embedding((len(types) + 1) ** 2, self._FILTERS)
        nn.init.zeros_(self.types.weight)
        self.convolution = nn.Linear(width + 3 * self._SMALL, 3 * self._FILTERS, bias=False)
        self.bias = nn.Parameter(torch.zeros(self._FILTERS))
        self.lexical = nn.Linear(2 * width, self._FILTERS)
        self.out = nn.Linear(4 * self._FILTERS, labels)

    def _pieces(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return crop(sentences, self.tokenizer, outer=8, inner=20)

    def forward(self, batch: Batch) -> Tensor:
        words = F.embedding(batch.ids, self.words)
        if self.training:  # Whole pieces drop out, and the same dimensions throughout a sentence.
            words = (
                words * F.dropout(torch.ones_like(words[..., :1]), 0.15) * F.dropout(torch.ones_like(words[:, :1]), 0.2)
            )
        head, tail = (d.clamp(-self._REACH, self._REACH) + self._REACH for d in (batch.from_head, batch.from_tail))
        x = torch.cat([words, self.from_head(head), self.from_tail(tail), self.shapes(batch.shapes)], -1)
        # A window of three, as one matrix product: on a CPU, Conv1d sets itself up anew for each length.
        left, middle, right = F.pad(self.convolution(x * batch.mask[..., None]), (0, 0, 1, 1)).chunk(3, -1)
        filtered = left[:, :-2] + middle[:, 1:-1] + right[:, 2:]
        pooled = _piecewise_max(filtered.float() + self.bias, batch)
        arguments = batch.arguments.float()
        lexical = self.lexical((arguments @ words / arguments.sum(-1, keepdim=True).sqrt()).flatten(1))
        types = self._types(batch)
        lexical = lexical + self.types(types[:, 0] * (len(self.type_ids) + 1) + types[:, 1])
        return self.out(F.dropout(F.relu(torch.cat([pooled, lexical], 1)), 0.5, self.training))


def _piecewise_max(filtered: Tensor, batch: Batch) -> Tensor:
    """[sentence, 3 * filter]: the maximum up to the first argument's end, between the two, and from the second on."""
    past_first = torch.maximum(batch.from_head, batch.from_tail) > 0
    in_second = torch.minimum(batch.from_head, batch.from_tail) >= 0
    piece = torch.where(batch.mask, torch.where(in_second, 2, past_first.long()), 3)
    pooled = filtered.new_zeros(len(filtered), 4, filtered.shape[-1])
    return pooled.scatter_reduce(1, piece[..., None].expand_as(filtered), filtered, "amax")[:, :3].flatten(1)


class MarkedTransformer(Network):
    """Entity markers (Baldini Soares et al. 2019), written as punctuation (Zhou and Chen 2022)."""

    recipe = Recipe(epochs=4, batch=32, rate=2e-4, decay=0.05, fewest_steps=120)

    def __init__(self, encoder: Encoder, labels: int, types: Sequence[str]) -> None:
        super().__init__(encoder, types)
        self.body = load_transformer(encoder.folder)
        self.types = nn.Embedding(len(types) + 1, self.body.width)
        nn.init.zeros_(self.types.weight)
        self.out = nn.Linear(4 * self.body.width, labels)
        self.markers = [self.tokenizer.encode(mark, add_special_tokens=False).ids[-1] for mark in "@#"]
        self.ends = self.tokenizer.encode("").ids

    def rates(self) -> list[tuple[nn.Module, float]]:
        """The new layers learn fastest, and the encoder's lowest layers slowest."""
        layers = list(getattr(self.body, "layers", []))
        depths = [(layer, 0.4 + 0.6 * number / len(layers)) for number, layer in enumerate(layers, 1)]
        return [(self.out, 5), (self.types, 5), *depths, (self.body, 0.25)]

    def _pieces(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return [self._marked(pieces) for pieces in crop(sentences, self.tokenizer, outer=6, inner=12)]

    def _marked(self, pieces: np.ndarray) -> np.ndarray:
        """Markers go around each argument, and count as part of it."""
        head, tail = (np.flatnonzero(pieces[:, column] == 0) for column in (2, 3))
        head_mark, tail_mark = (self.markers[0], 1, 0, 1), (self.markers[1], 1, 1, 0)
        opening, closing = ([(end, 1, 1, 1) for end in ends] for ends in (self.ends[:1], self.ends[1:]))
        places = [0] * len(opening) + [head[-1] + 1, tail[-1] + 1, head[0], tail[0]] + [len(pieces)] * len(closing)
        return np.insert(pieces, places, [*opening, head_mark, tail_mark, head_mark, tail_mark, *closing], axis=0)

    def forward(self, batch: Batch) -> Tensor:
        hidden = self.body(batch.ids, batch.mask)
        arguments = batch.arguments
        opening = arguments & (arguments.cumsum(-1) == 1)
        weights = torch.cat([opening.float(), arguments / arguments.sum(-1, keepdim=True)], 1)  # [sentence, 4, piece]
        pooled = weights @ hidden + self.types(self._types(batch)).repeat(1, 2, 1)
        return self.out(F.dropout(pooled.flatten(1), 0.1, self.training))


NETWORKS: dict[str, type[Pcnn] | type[MarkedTransformer]] = {"transformer": MarkedTransformer, "pcnn": Pcnn}
