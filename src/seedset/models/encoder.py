"""Vectors for text: static ones, which cost next to nothing, and the transformer's, for a shortlist."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from safetensors import safe_open
from scipy import sparse
from tokenizers import Tokenizer

from seedset.errors import SeedsetError
from seedset.models.hub import DEFAULT_ENCODER, fetch, fingerprint
from seedset.progress import progress

if TYPE_CHECKING:
    from torch import nn

_MAX_PIECES = 128
_BATCH_PIECES = 2048
_REMEMBERED = 100_000  # texts whose pieces are kept


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1; zero rows stay zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class Encoder:
    """A hub model or a folder. PyTorch is imported only when the transformer has to run."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = fetch(name)
        self.fingerprint = fingerprint(name)
        self._pieces: dict[str, list[int]] = {}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_PIECES)
        return tokenizer

    @cached_property
    def table(self) -> np.ndarray:
        """[piece, dim]: the static vector of each word piece, which is the model's own input embedding, centred."""
        with safe_open(self.folder / "model.safetensors", "np") as file:
            names = [name for name in file.keys() if name.endswith(("word_embeddings.weight", "tok_embeddings.weight"))]  # noqa: SIM118
            if not names:
                raise SeedsetError(f"The model {self.name!r} is no BERT-like text encoder. Try {DEFAULT_ENCODER}.")
            table = file.get_tensor(names[0]).astype(np.float32, copy=False)
        table -= table.mean(0)
        return table

    def pieces(self, texts: Sequence[str]) -> sparse.csr_array:
        """[text, piece]: how often each word piece occurs in each text."""
        if len(self._pieces) > _REMEMBERED:
            self._pieces = {}
        known = self._pieces
        missing = [text for text in texts if text not in known]
        cut = self.tokenizer.encode_batch_fast(missing, add_special_tokens=False)
        known.update(zip(missing, (row.ids for row in cut), strict=True))
        ids = [known[text] for text in texts]
        columns = np.fromiter(chain.from_iterable(ids), np.int32)
        ends = np.cumsum([0, *map(len, ids)], dtype=np.int32)
        return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(ids), len(self.table)))

    def static(self, texts: Sequence[str]) -> np.ndarray:
        """[text, dim]: unit vectors from the pieces alone."""
        return unit(self.pieces(texts) @ self.table)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """[text, dim]: unit vectors from the transformer, mean-pooled. A batch is of one length, so has no padding."""
        import torch

        from seedset.models.device import device

        ids = [row.ids for row in self.tokenizer.encode_batch_fast(list(texts))]
        by_length = defaultdict(list)
        for row, pieces in enumerate(ids):
            by_length[len(pieces)].append(row)
        vectors = np.zeros((len(texts), self.width), np.float32)
        with progress("Encoding", len(texts)) as advance, torch.inference_mode():
            for length, rows in by_length.items():
                size = _BATCH_PIECES // length
                for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
                    hidden = self._model(torch.tensor([ids[row] for row in batch], device=device()))
                    vectors[batch] = hidden.float().mean(1).cpu().numpy()
                    advance(len(batch))
        return unit(vectors)

    @property
    def width(self) -> int:
        """The length of the transformer's vectors."""
        return self._model.width  # type: ignore[return-value]

    @cached_property
    def _model(self) -> nn.Module:
        from seedset.models.device import device, fast_dtype
        from seedset.models.transformer import load_transformer

        return load_transformer(self.folder).to(device(), fast_dtype()).eval()


@lru_cache(maxsize=2)
def load_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    return Encoder(name)
