"""Time GBN's encoder, forward and backward, or the same layers in PyTorch Geometric.

Both run the shipped weights on the same links, in `fast_dtype()` and without dropout. `check` compares their outputs
and gradients in float64.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional as F

from seedset.lists.gbn.attention import KINDS
from seedset.lists.gbn.checkpoint import load_checkpoint
from seedset.lists.gbn.encoder import GBEncoder, Inputs, Update
from seedset.lists.gbn.features import feature_space
from seedset.models.device import autocast, device
from seedset.models.encoder import load_encoder
from seedset.readers.graphs import read_graph

GRAPHS = {"conll": "CoNLL", "ontonotes": "OntoNotes"}
WARM_UP, TIMED_SECONDS, LEAST_PASSES = 2, 2.0, 5
TOLERANCE = 1e-9

Forward = Callable[[], tuple[Tensor, Tensor]]


def seedset(encoder: GBEncoder, inputs: Inputs) -> Forward:
    return partial(encoder, inputs)


def geometric(encoder: GBEncoder, inputs: Inputs, *, tuned: bool = False) -> Forward:
    """As in that library's TransformerConv, a link's key is its source's key plus a projection of its features.

    `tuned` borrows from seedset: what a link's kind adds to its score is computed for each node, not for each link.
    """
    from torch_geometric.nn import MessagePassing
    from torch_geometric.utils import softmax

    exact = encoder.entity_input.weight.dtype

    class Layer(MessagePassing):
        def forward(self, update: Update, nodes: Tensor, others: Tensor, links: Tensor, kinds: Tensor) -> Tensor:
            width = nodes.shape[1]
            of_nodes, of_links = update.key.weight.tensor_split([width], 1)
            query, key = F.linear(nodes, update.query.weight / width**0.5), F.linear(others, of_nodes)
            if tuned:
                by_kind = F.linear(query, F.linear(update.kinds(), of_links))  # [node, kind]
                link = by_kind.flatten().index_select(0, links[1] * KINDS + kinds)
            else:
                link = F.linear(update.kinds().index_select(0, kinds), of_links)  # [link, width]
            size = len(others), len(nodes)
            sums = self.propagate(links, query=query, key=key, value=update.value(others), link=link, size=size)
            return F.batch_norm(update.residual(nodes) + sums, None, None, update.gain, update.bias, training=True)

        def message(
            self, query_i: Tensor, key_j: Tensor, value_j: Tensor, link: Tensor, index: Tensor, size_i: int
        ) -> Tensor:
            scores = (query_i * key_j).sum(1) + link if tuned else (query_i * (key_j + link)).sum(1)
            return softmax(scores.to(exact), index, num_nodes=size_i).to(value_j.dtype)[:, None] * value_j

    layer, of_entities, of_patterns = Layer(aggr="add"), _links(inputs.kinds), _links(inputs.kinds.T.tocsr())

    def forward() -> tuple[Tensor, Tensor]:
        with autocast():
            entities, patterns = encoder.entity_input(inputs.entities), encoder.pattern_input(inputs.patterns)
            for number, updates in enumerate(zip(encoder.entity_updates, encoder.pattern_updates, strict=True)):
                if number:
                    entities, patterns = entities.relu_(), patterns.relu_()
                entities, patterns = (
                    layer(updates[0], entities, patterns, *of_entities),
                    layer(updates[1], patterns, entities, *of_patterns),
                )
        return entities.to(exact), patterns.to(exact)

    return forward


def _links(kinds: sparse.csr_array) -> list[Tensor]:
    """[2, link]: the edge index, sorted by target; and [link]: its kind."""
    links = kinds.tocoo()
    arrays = np.stack([links.col, links.row]), links.data - 1
    return [torch.as_tensor(array, dtype=torch.int64, device=device()) for array in arrays]


SYSTEMS = {"seedset": seedset, "geometric": geometric, "tuned": partial(geometric, tuned=True)}


def one_pass(system: str, encoder: GBEncoder, inputs: Inputs) -> Callable[[], list[Tensor]]:
    """A function that gives the outputs, then each weight's gradient for a fixed random gradient of the outputs."""
    forward, weights = SYSTEMS[system](encoder, inputs), list(encoder.parameters())
    torch.manual_seed(0)
    directions = [torch.randn(nodes, encoder.architecture.width).to(weights[0]) for nodes in inputs.kinds.shape]

    def run() -> list[Tensor]:
        outputs = forward()
        return [*outputs, *torch.autograd.grad(outputs, weights, directions)]

    return run


def difference(encoder: GBEncoder, inputs: Inputs) -> float:
    """The largest difference of an output or a gradient, as a share of its tensor's largest number if that passes 1."""
    inputs = replace(inputs, entities=inputs.entities.double(), patterns=inputs.patterns.double())
    ours, *others = (one_pass(system, encoder.double(), inputs)() for system in SYSTEMS)
    pairs = (pair for theirs in others for pair in zip(ours, theirs, strict=True))
    return max(((a - b).abs().max() / b.abs().max().clamp(min=1)).item() for a, b in pairs)


def seconds(run: Callable[[], list[Tensor]]) -> float:
    """The median of one pass."""
    times = []
    while len(times) < WARM_UP + LEAST_PASSES or sum(times[WARM_UP:]) < TIMED_SECONDS:
        started = time.perf_counter()
        run()[-1].cpu()  # Waits for a GPU.
        times.append(time.perf_counter() - started)
    return median(times[WARM_UP:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=["check", *SYSTEMS])
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("--graph", choices=GRAPHS, default="ontonotes")
    args = parser.parse_args()

    space = feature_space(load_encoder())
    encoder = load_checkpoint(None, space).eval()
    inputs = Inputs.of(read_graph(args.data / f"cases/graph-{args.graph}/links.tsv"), space, encoder.architecture)
    if args.system == "check":
        print(json.dumps({"difference": (found := difference(encoder, inputs))}))
        sys.exit(None if found < TOLERANCE else "The versions give different outputs or gradients.")
    print(json.dumps({"seconds": seconds(one_pass(args.system, encoder, inputs))}))


if __name__ == "__main__":
    main()
