"""Attention over a node's neighbours (eq. 2), with no vector ever stored for a link.

Message passing usually copies a query, a key and a value to every link. Here the scores are one sampled matrix
product and the sums one sparse product, and so is each gradient, so a link costs a few numbers.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from seedset.models.device import device

DISTANCES, LINK_TYPES = 2, 3
KINDS = DISTANCES * LINK_TYPES


@dataclass(frozen=True)
class Neighbours:
    """The links into the nodes of one side of the graph, sorted by that target node."""

    offsets: Tensor  # [target + 1]: where each target's links start.
    targets: Tensor  # [link]
    sources: Tensor  # [link]
    slots: Tensor  # [link]: its place in a flattened [target, kind] table.
    by_source: Tensor  # [link]: the order that sorts the links by source.

    @classmethod
    def of(cls, kinds: sparse.csr_array) -> "Neighbours":
        """From a [target, source] matrix of each link's kind plus 1."""
        kinds = kinds.sorted_indices()
        targets = np.repeat(np.arange(kinds.shape[0]), np.diff(kinds.indptr))
        order = sparse.csr_array((np.arange(kinds.nnz), kinds.indices, kinds.indptr), kinds.shape).tocsc().data
        arrays = kinds.indptr, targets, kinds.indices, targets * KINDS + kinds.data - 1, order
        return cls(*(torch.as_tensor(array, dtype=torch.int64, device=device()) for array in arrays))

    def products(self, targets: Tensor, sources: Tensor) -> Tensor:
        """[link]: the dot product of its two ends' vectors, in at least float32."""
        exact = torch.promote_types(sources.dtype, torch.float32)  # The sampled product has no half-precision form.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # PyTorch calls CSR tensors beta.
            shape, zeros = (len(targets), len(sources)), targets.new_zeros(len(self.sources), dtype=exact)
            links = torch.sparse_csr_tensor(self.offsets, self.sources, zeros, shape, check_invariants=False)
        return torch.sparse.sampled_addmm(links, targets.to(exact), sources.to(exact).T, out=links).values()

    def gather(self, weights: Tensor, sources: Tensor) -> Tensor:
        """[target, dim]: the weighted sum of its neighbours' vectors."""
        return F.embedding_bag(
            self.sources,
            sources.detach(),
            self.offsets,
            mode="sum",
            per_sample_weights=weights.to(sources.dtype),
            include_last_offset=True,
        )

    def over_target(self, values: Tensor, how: str) -> Tensor:
        """[link]: the sum or the maximum over all the links of its target."""
        return torch.segment_reduce(values, how, offsets=self.offsets, unsafe=True).index_select(0, self.targets)


def attend(
    queries: Tensor, biases: Tensor, keys: Tensor, values: Tensor, inward: Neighbours, outward: Neighbours
) -> Tensor:
    """[target, dim]: its neighbours' values, weighted by the softmax of `query · key + bias[kind of link]`.

    `outward` holds the same links as `inward`, seen from the other side. A target with no link gets zeros.
    """
    with torch.autocast(values.device.type, enabled=False):
        return _Attend.apply(queries, biases, keys, values, inward, outward)


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, queries: Tensor, biases: Tensor, keys: Tensor, values: Tensor, inward: Neighbours, outward: Neighbours
    ) -> Tensor:
        scores = inward.products(queries, keys).add_(biases.flatten().index_select(0, inward.slots))
        weights = (scores - inward.over_target(scores, "max")).exp_()
        weights /= inward.over_target(weights, "sum")
        ctx.save_for_backward(queries, keys, values, weights)
        ctx.links = inward, outward
        return inward.gather(weights, values)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, None, None]:
        (queries, keys, values, weights), (inward, outward) = ctx.saved_tensors, ctx.links
        grad = grad.contiguous()
        scores = inward.products(grad, values).mul_(weights)
        scores.addcmul_(weights, inward.over_target(scores, "sum"), value=-1)  # [link]: the gradient of its score.
        return (
            inward.gather(scores, keys),
            scores.new_zeros(len(queries) * KINDS).scatter_add_(0, inward.slots, scores).view(-1, KINDS),
            outward.gather(scores.index_select(0, inward.by_source), queries),
            outward.gather(weights.index_select(0, inward.by_source), grad),
            None,
            None,
        )
