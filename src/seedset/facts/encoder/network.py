"""The network: a small BERT, a name tagger, and a head that gives every pair of mentions a vector.

A pair attends to the pieces that both of its mentions attend to, after the localised context pooling of Zhou et al.
2021. Relations, coreference and whether two mentions are linked at all are linear in the pair's vector.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from seedset.facts.encoder import pieces as inputs
from seedset.facts.encoder.pieces import KINDS, TYPES, Pieces, Span
from seedset.models.device import autocast, fast_dtype
from seedset.models.hub import fetch
from seedset.models.int8 import Int8Linear, bytes_are_faster
from seedset.models.transformer import Bert

_LAYERS = 9  # of 12; the last ones serve the base model's own task
_FROZEN = 3
_PAIR = 256
_HEADS = 4
_KEY = 32
_MANY_SPANS = 30  # With fewer, compiling bfloat16 kernels for a new shape costs more than they save.


class Scores(NamedTuple):
    """What the network makes of one passage's spans. A pair is [subject, object]."""

    mentions: Tensor  # [span, width]
    types: Tensor  # [span, type]
    attention: Tensor  # [head, span, span, piece]
    pairs: Tensor  # [span, span, dim]
    relations: Tensor  # [span, span, relation]
    antecedents: Tensor  # [span, earlier span], against 0 for none
    linked: Tensor  # [span, span]: whether any relation holds


class Network(nn.Module):
    def __init__(self, relations: int) -> None:
        super().__init__()
        self.bert = Bert(fetch(inputs.BASE_MODEL), layers=_LAYERS, dropout=0.1)
        self.tuned, self.bert.layers = self.bert.layers[_FROZEN:], self.bert.layers[:_FROZEN]
        self.bert.requires_grad_(False)
        width = self.bert.width
        self.drop = nn.Dropout(0.1)
        self.shapes = _table(inputs.SHAPES, width)
        self.tagger = nn.Sequential(nn.Linear(3 * width, 128), nn.GELU(), nn.Linear(128, 3))
        self.norm = nn.LayerNorm(width)
        self.kinds = _table(len(KINDS), width)
        self.mention = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.LayerNorm(width))
        self.types = nn.Linear(width, len(TYPES))
        self.queries = nn.Linear(width, 2 * _HEADS * _KEY)
        self.keys = nn.Linear(width, _HEADS * _KEY)
        self.values = nn.Linear(width, 2 * _PAIR)
        self.nearness = nn.Parameter(_nearness())
        self.roles = nn.Linear(width, 4 * _PAIR)
        self.features = _table(sum(inputs.PAIR_FEATURES), _PAIR)
        self.context = nn.Linear(2 * _PAIR, _PAIR)
        self.rivals = nn.ModuleList(nn.Linear(_PAIR, _PAIR, bias=False) for _ in range(2))
        self.refine = nn.Linear(2 * _PAIR, _PAIR)
        self.outputs = nn.Linear(_PAIR, relations + 2)
        nn.init.constant_(self.outputs.bias, -3)
        nn.init.constant_(self.outputs.bias[:relations], -7)

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Each piece's [batch, piece, width] vector and its [batch, piece, tag] logits."""
        hidden = self.bert.eval()(ids, mask)
        hidden = hidden + F.embedding(shapes, 4 * self.shapes).to(hidden.dtype)
        # On a CPU, the plain kernel's backward pass is far the fastest.
        with sdpa_kernel(SDPBackend.MATH) if self.training else nullcontext():
            for layer in self.tuned:
                hidden = layer(hidden, mask[:, None, None])
        hidden = self.drop(self.norm(hidden.float()))
        return hidden, self.tagger(torch.cat([hidden.roll(1, 1), hidden, hidden.roll(-1, 1)], -1))

    def score(self, hidden: Tensor, pieces: Pieces, spans: Sequence[Span]) -> Scores:
        """Score all pairs of one passage's spans, which are in order, given its [piece, width] vectors."""
        with autocast() if len(spans) >= _MANY_SPANS else nullcontext():
            return self._score(hidden, pieces, spans)

    def _score(self, hidden: Tensor, pieces: Pieces, spans: Sequence[Span]) -> Scores:
        def tensor(array: np.ndarray | list[int]) -> Tensor:
            return torch.as_tensor(array, device=hidden.device)

        first, last = np.array([span[:2] for span in spans]).T
        at = np.arange(len(hidden))
        away = np.maximum(at - last[:, None], 0) - np.maximum(first[:, None] - at, 0)  # [span, piece]
        inside = tensor((away == 0) / (last - first + 1)[:, None]).to(hidden.dtype)
        kinds = self.kinds[tensor([KINDS.index(span.kind) for span in spans])]
        ends = [hidden[tensor(first)], hidden[tensor(last)], inside @ hidden + kinds]
        mentions = self.mention(torch.cat(ends, -1))
        dropped = self.drop(mentions)

        queries = self.queries(dropped).unflatten(-1, (2, _HEADS, _KEY)).permute(1, 2, 0, 3)
        keys = self.keys(hidden).unflatten(-1, (_HEADS, _KEY)).permute(1, 2, 0)
        nearness = F.embedding(tensor(inputs.bucket(away)), self.nearness).permute(2, 0, 1).unflatten(0, (2, _HEADS))
        gaze = queries @ keys / _KEY**0.5 + nearness.to(keys.dtype)  # [role, head, span, piece]
        attention = (gaze[0, :, :, None] + gaze[1, :, None]).softmax(-1)
        values, passed = self.values(hidden).chunk(2, -1)
        attended = attention.flatten(1, 2) @ values.unflatten(-1, (_HEADS, -1)).transpose(0, 1)
        attended = attended.transpose(0, 1).reshape(len(spans), len(spans), _PAIR)

        # The mean over the pieces between two spans is a difference of running sums.
        left = np.minimum(last[:, None], last)
        right, sums = np.maximum(np.maximum(first[:, None], first) - 1, left), passed.float().cumsum(0)
        passed = F.embedding(tensor(right), sums) - F.embedding(tensor(left), sums)
        passed = passed / tensor(np.maximum(right - left, 1))[..., None]

        features = torch.zeros(*left.shape, len(self.features), dtype=values.dtype, device=hidden.device)
        features = features.scatter_(-1, tensor(inputs.pair_features(pieces, spans)), 1) @ self.features
        subject, object_, subject_gate, object_gate = self.roles(dropped).chunk(4, -1)
        context = self.context(torch.cat([attended, subject_gate[:, None] * object_gate], -1))
        pairs = F.gelu(subject[:, None] + object_ + context + passed + features)
        # A pair also sees its mirror image, and the strongest of its subject's and its object's other pairs.
        rivals = self.rivals[0](pairs.amax(1))[:, None] + self.rivals[1](pairs.amax(0))
        pairs = pairs + F.gelu(self.refine(torch.cat([pairs, pairs.transpose(0, 1)], -1)) + rivals)
        logits = self.outputs(pairs).float()
        types = self.types(dropped).float()
        return Scores(mentions, types, attention, pairs, logits[..., :-2], logits[..., -2], logits[..., -1])

    def quicken(self) -> "Network":
        """Put BERT in the number format that the device is fastest in."""
        self.bert.to(fast_dtype())
        self.tuned.to(fast_dtype())
        return self

    def quantize(self) -> "Network":
        """Put BERT's largest products in bytes, if that is faster. It can then no longer be trained or saved."""
        for layer in (*self.bert.layers, *self.tuned) if bytes_are_faster() else ():
            for name in ("qkv", "up", "down"):
                part = layer.get_submodule(name)
                setattr(layer, name, Int8Linear(part.get_parameter("weight"), part.get_parameter("bias")))
        return self

    def save(self, path: Path, metadata: dict[str, str]) -> None:
        """The heads in half precision, and how the tuned layers differ from the hub's, in a byte for each weight."""
        base = Network(self.outputs.out_features - 2).state_dict()
        tensors = {}
        for name, weight in self.state_dict().items():
            if name.startswith("tuned."):
                change = weight.cpu() - base[name]
                step = tensors[f"{name}.step"] = change.abs().amax(-1, keepdim=True).clamp(min=1e-9) / 127
                tensors[name] = (change / step).round().to(torch.int8)
            elif not name.startswith("bert."):
                tensors[name] = weight.cpu().half()
        save_file(tensors, path, metadata)

    @classmethod
    def load(cls, path: Path) -> "Network":
        tensors = load_file(path)
        network = cls(len(tensors["outputs.bias"]) - 2)
        for name, weight in network.state_dict().items():
            if name.startswith("tuned."):
                weight.addcmul_(tensors[name].float(), tensors[f"{name}.step"])
            elif not name.startswith("bert."):
                weight.copy_(tensors[name])
        return network.eval()


def _table(rows: int, width: int) -> nn.Parameter:
    return nn.Parameter(0.01 * torch.randn(rows, width))


def _nearness() -> Tensor:
    """[distance, role * head]: at first, heads look between the mentions either way, near one, or near the other."""
    signed = torch.arange(inputs.DISTANCES) - inputs.DISTANCES // 2
    near, after, before, anywhere = -0.5 * signed.abs(), -3.0 * (signed <= 0), -3.0 * (signed >= 0), 0.0 * signed
    return torch.stack(
        [after, before + near, before + near, anywhere, before + near, after, anywhere, before + near], -1
    )
