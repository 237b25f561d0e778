"""Growing lists with the whole network, and the pre-trained encoder's embeddings for other growers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from seedset.lists.gbn.checkpoint import load_checkpoint
from seedset.lists.gbn.decoder import STEP, Examples, Expansion
from seedset.lists.gbn.encoder import Inputs
from seedset.lists.gbn.features import feature_space
from seedset.lists.gbn.finetune import finetune
from seedset.models.encoder import Encoder, unit
from seedset.readers.graphs import Graph


def expand(
    graph: Graph,
    seeds: Mapping[str, Sequence[int]],
    negatives: Mapping[str, Sequence[int]],
    *,
    top: int,
    encoder: Encoder,
    vectors: Path | None = None,
    checkpoint: Path | None = None,
    names: np.ndarray | None = None,
) -> dict[str, list[tuple[int, float]]]:
    """Each list's `top` new entities, as rows of the graph with scores from 0 to 1, in the order that they were found.

    `names` is `encoder.encode(graph.entities)`, if that is at hand.
    """
    space = feature_space(encoder, vectors)
    network = load_checkpoint(checkpoint, space)
    inputs = Inputs.of(graph, space, network.architecture, None if vectors else names)
    lists = sorted(seeds)
    examples = Examples.of(
        [seeds[name] for name in lists], [negatives.get(name, ()) for name in lists], len(graph.entities)
    )
    steps = -(-min(top, len(graph.entities)) // STEP)
    grown = dict(zip(lists, ranked(finetune(network, inputs, examples, max(steps, 1))), strict=True))
    return {name: grown[name][:top] for name in seeds}


def ranked(expansion: Expansion) -> list[list[tuple[int, float]]]:
    """Each list's entities in order. An entity's score is its chance of belonging, but no more than the one before."""
    lists = []
    for number in range(expansion.found.shape[1]):
        found = expansion.found[:, number]
        scores = torch.cummin(expansion.log_chances[:, number, :, number][found].exp(), 0).values
        lists.append(list(zip(expansion.entities[:, number][found].tolist(), scores.tolist(), strict=True)))
    return lists


def embed(graph: Graph, names: np.ndarray, encoder: Encoder) -> np.ndarray:
    """[entity, width]: unit vectors from the shipped encoder, given `names = encoder.encode(graph.entities)`."""
    space = feature_space(encoder)
    network = load_checkpoint(None, space)
    return unit(network.embed(Inputs.of(graph, space, network.architecture, names)).cpu().numpy())
