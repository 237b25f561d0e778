"""Transformer encoders as functions from piece ids to vectors.

BERT, which most small encoders are, is run here directly: importing `transformers` takes longer than all the rest of
a typical command. Any other architecture goes through `transformers`.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F


class _Affine(nn.Module):
    """A weight and a bias, taken from a checkpoint with no random initialisation first."""

    def __init__(self, weights: dict[str, Tensor], *names: str) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.cat([weights[f"{name}.weight"] for name in names]))
        self.bias = nn.Parameter(torch.cat([weights[f"{name}.bias"] for name in names]))

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)

    def norm(self, x: Tensor) -> Tensor:
        return F.layer_norm(x, self.weight.shape, self.weight, self.bias, 1e-12)


class _Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], at: str, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = _Affine(weights, *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        self.mix = _Affine(weights, f"{at}.attention.output.dense")
        self.mixed = _Affine(weights, f"{at}.attention.output.LayerNorm")
        self.up = _Affine(weights, f"{at}.intermediate.dense")
        self.down = _Affine(weights, f"{at}.output.dense")
        self.out = _Affine(weights, f"{at}.output.LayerNorm")
        self.drop = nn.Dropout(dropout)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)  # [batch, head, piece, dim]
        attended = F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2)
        x = self.mixed.norm(x + self.drop(self.mix(attended)))
        return self.out.norm(x + self.drop(self.down(F.gelu(self.up(x)))))


class Bert(nn.Module):
    """BERT (Devlin et al. 2019) from a hub checkpoint, optionally only its first `layers`."""

    def __init__(self, folder: Path, *, layers: int | None = None, dropout: float = 0.1) -> None:
        super().__init__()
        config = _config(folder)
        weights = {
            name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor.float()
            for name, tensor in load_file(folder / "model.safetensors").items()
        }
        self.width: int = config["hidden_size"]
        self.words = nn.Parameter(weights["embeddings.word_embeddings.weight"], requires_grad=False)
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.places = nn.Parameter(weights["embeddings.position_embeddings.weight"] + segment)
        self.embedded = _Affine(weights, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(
            _Layer(weights, f"encoder.layer.{number}", config["num_attention_heads"], dropout)
            for number in range(layers or config["num_hidden_layers"])
        )

    def forward(self, ids: Tensor, mask: Tensor | None = None, extra: Tensor | None = None) -> Tensor:
        """[batch, piece, width]. `mask` is False on padding; `extra` is added to the pieces' embeddings."""
        x = F.embedding(ids, self.words) + self.places[: ids.shape[1]]
        x = self.embedded.norm(x if extra is None else x + extra)
        for layer in self.layers:
            x = layer(x, None if mask is None else mask[:, None, None, :])
        return x


class _AnyTransformer(nn.Module):
    def __init__(self, folder: Path) -> None:
        from transformers import AutoModel

        super().__init__()
        self.model = AutoModel.from_pretrained(folder)
        self.width: int = self.model.config.hidden_size

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state


def load_transformer(folder: Path) -> Bert | _AnyTransformer:
    config = _config(folder)
    plain = config.get("hidden_act") == "gelu" and config.get("position_embedding_type", "absolute") == "absolute"
    return Bert(folder) if config.get("model_type") == "bert" and plain else _AnyTransformer(folder)


def _config(folder: Path) -> dict:
    return json.loads((folder / "config.json").read_bytes())
