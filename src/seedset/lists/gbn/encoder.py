"""GBEncoder (section 3.1), and a graph in the form that it reads."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional as F

from seedset.lists.gbn.attention import DISTANCES, LINK_TYPES, Neighbours, attend
from seedset.lists.gbn.augment import augment
from seedset.lists.gbn.features import FeatureSpace, entity_features, link_types, pattern_features
from seedset.models.device import autocast, device, fast_dtype
from seedset.readers.graphs import Graph

_LINK_WIDTH = 5
_DROPOUT = 0.1


@dataclass(frozen=True)
class Architecture:
    """Without `global_sight` it is a plain graph attention network: no augmented links, distances or link types."""

    layers: int = 3
    width: int = 128
    global_sight: bool = True
    paths: int = 2  # M
    hops: int = 2  # K


@dataclass(frozen=True)
class Inputs:
    entities: Tensor  # [entity, feature]
    patterns: Tensor  # [pattern, feature]
    kinds: sparse.csr_array  # [entity, pattern]: 1 + a link's type, plus LINK_TYPES if it is augmented.

    @classmethod
    def of(
        cls, graph: Graph, space: FeatureSpace, architecture: Architecture, names: np.ndarray | None = None
    ) -> "Inputs":
        """`names` saves computing `space.names(graph.entities)` again."""
        kinds = sparse.csr_array(graph.links > 0, dtype=np.int64)
        if architecture.global_sight:
            added = augment(graph.links, paths=architecture.paths, hops=architecture.hops)
            kinds = kinds + added.astype(np.int64) * (1 + LINK_TYPES)
            kinds.data += link_types(graph.patterns)[kinds.indices]
        entities = entity_features(graph.entities, space.names(graph.entities) if names is None else names)
        patterns = pattern_features(graph.patterns, space)
        return cls(_tensor(entities), _tensor(patterns), kinds)

    @cached_property
    def neighbours(self) -> tuple[Neighbours, Neighbours]:
        """Those of the entities, and those of the patterns."""
        return Neighbours.of(self.kinds), Neighbours.of(self.kinds.T.tocsr())

    @cached_property
    def direct(self) -> Tensor:
        """[link, 2]: the entity and the pattern of each link that the text has."""
        ends = np.stack(self.kinds.tocoo().coords, 1)[self.kinds.data <= LINK_TYPES]
        return torch.as_tensor(ends, dtype=torch.int64, device=device())

    def without(self, masked: Tensor) -> "Inputs":
        """The graph less the direct links that this mask picks."""
        kinds = self.kinds.copy()
        kinds.data[np.flatnonzero(kinds.data <= LINK_TYPES)[masked.cpu().numpy()]] = 0
        kinds.eliminate_zeros()
        return replace(self, kinds=kinds)


def _tensor(features: np.ndarray) -> Tensor:
    return torch.from_numpy(features).to(device(), fast_dtype())


class Update(nn.Module):
    """One layer's update of one side of the graph (eq. 1-2), before its ReLU."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width, bias=False)  # W^a
        self.key = nn.Linear(width + 2 * _LINK_WIDTH, width, bias=False)  # W^b
        self.distances = nn.Parameter(torch.randn(DISTANCES, _LINK_WIDTH))
        self.link_types = nn.Parameter(torch.randn(LINK_TYPES, _LINK_WIDTH))
        self.value = nn.Linear(width, width, bias=False)
        self.residual = nn.Linear(width, width, bias=False)
        self.gain = nn.Parameter(torch.ones(width))
        self.bias = nn.Parameter(torch.zeros(width))
        nn.init.eye_(self.residual.weight)

    def kinds(self) -> Tensor:
        """[kind of link, 2 * _LINK_WIDTH]: the embeddings of its distance and its type."""
        return torch.cat([self.distances.repeat_interleave(LINK_TYPES, 0), self.link_types.repeat(DISTANCES, 1)], 1)

    def forward(self, nodes: Tensor, others: Tensor, inward: Neighbours, outward: Neighbours) -> Tensor:
        # (W^a h_i)·(W^b [h_k; d; t]) = h_i (W^aᵀ W^b) [h_k; d; t], so one projection serves queries and keys, and the
        # part of the score that d and t give takes one of six values for each node.
        width = nodes.shape[1]
        pairing, of_kinds = (self.query.weight.T @ self.key.weight * width**-0.5).tensor_split([width], 1)
        biases = F.linear(nodes, self.kinds() @ of_kinds.T)
        if len(nodes) <= len(others):  # Either side can take the projections, so the smaller one does.
            sums = self.value(attend(nodes @ pairing, biases, others, others, inward, outward))
        else:
            sums = attend(nodes, biases, others @ pairing.T, self.value(others), inward, outward)
        updated = sums.addmm_(nodes, self.residual.weight.T.to(nodes.dtype))
        # The statistics are always those of the graph at hand, which adapts the encoder to a new corpus.
        return torch.batch_norm(updated, self.gain, self.bias, None, None, True, 0.0, 1e-5, False)


class GBEncoder(nn.Module):
    def __init__(self, architecture: Architecture, entity_features: int, pattern_features: int) -> None:
        super().__init__()
        self.architecture = architecture
        self.entity_input = nn.Linear(entity_features, architecture.width)
        self.pattern_input = nn.Linear(pattern_features, architecture.width)
        self.entity_updates = nn.ModuleList(Update(architecture.width) for _ in range(architecture.layers))
        self.pattern_updates = nn.ModuleList(Update(architecture.width) for _ in range(architecture.layers))
        self.to(device())

    @classmethod
    def untrained(cls, architecture: Architecture, inputs: Inputs) -> "GBEncoder":
        return cls(architecture, inputs.entities.shape[1], inputs.patterns.shape[1])

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """[entity, width] and [pattern, width]."""
        with autocast():
            entities, patterns = self._layers(inputs)
        return entities.to(self.entity_input.weight.dtype), patterns.to(self.entity_input.weight.dtype)

    def _layers(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        of_entities, of_patterns = inputs.neighbours
        entities, patterns = self.entity_input(inputs.entities), self.pattern_input(inputs.patterns)
        for layer, (entity_update, pattern_update) in enumerate(
            zip(self.entity_updates, self.pattern_updates, strict=True)
        ):
            if layer:
                entities, patterns = entities.relu_(), patterns.relu_()
            entities, patterns = self._drop(entities), self._drop(patterns)
            entities, patterns = (
                entity_update(entities, patterns, of_entities, of_patterns),
                pattern_update(patterns, entities, of_patterns, of_entities),
            )
        return entities, patterns

    def _drop(self, nodes: Tensor) -> Tensor:
        """Dropout. Nodes draw from a thousand masks, as a random number for each cell takes longer than the layer."""
        if not self.training:
            return nodes
        masks = F.dropout(nodes.new_ones(1024, nodes.shape[1]), _DROPOUT)
        return nodes * masks.index_select(0, torch.randint(len(masks), (len(nodes),), device=nodes.device))

    def embed(self, inputs: Inputs) -> Tensor:
        """[entity, width], with no dropout and no gradient."""
        with torch.no_grad():
            return self.eval()(inputs)[0]
