from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse

from seedset.lists.gbn.encoder import Architecture, GBEncoder, Inputs
from seedset.lists.gbn.features import AFTER, BEFORE, MIDDLE, feature_space
from seedset.models.encoder import load_encoder
from seedset.readers.graphs import Graph


def dense_update(update, nodes, others, kinds):
    """Equations 1 and 2, with a key for every pair of nodes."""
    kind = (kinds - 1).clamp(min=0)
    described = torch.cat(
        [others.expand(len(nodes), -1, -1), update.distances[kind // 3], update.link_types[kind % 3]], 2
    )
    scores = torch.einsum("id,ikd->ik", update.query(nodes), update.key(described)) / nodes.shape[1] ** 0.5
    weights = scores.masked_fill(kinds == 0, -1e30).softmax(1) * (kinds > 0)
    updated = update.residual(nodes) + weights @ update.value(others)
    return (updated - updated.mean(0)) / (updated.var(0, correction=0) + 1e-5).sqrt() * update.gain + update.bias


def dense_encoder(encoder, inputs):
    kinds = torch.from_numpy(inputs.kinds.toarray())
    entities, patterns = encoder.entity_input(inputs.entities), encoder.pattern_input(inputs.patterns)
    for layer, (of_entity, of_pattern) in enumerate(zip(encoder.entity_updates, encoder.pattern_updates, strict=True)):
        if layer:
            entities, patterns = entities.relu(), patterns.relu()
        entities, patterns = (
            dense_update(of_entity, entities, patterns, kinds),
            dense_update(of_pattern, patterns, entities, kinds.T),
        )
    return entities, patterns


@pytest.mark.parametrize(
    ("seed", "layers", "density"), [(0, 1, 0.5), (1, 2, 0.1), (2, 3, 0.3), (3, 3, 1.0), (4, 2, 0.0)]
)
def test_outputs_and_gradients_equal_the_dense_equations(seed, layers, density):
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    kinds = sparse.csr_array(random.integers(1, 7, (13, 17)) * (random.random((13, 17)) < density))
    features = [torch.randn(*shape, dtype=torch.float64, requires_grad=True) for shape in ((13, 6), (17, 5))]
    inputs = Inputs(*features, kinds)
    encoder = GBEncoder.untrained(Architecture(layers, width=8), inputs).double().eval()
    directions = torch.randn(13 + 17, 8, dtype=torch.float64)

    def outputs_and_gradients(outputs):
        return outputs, torch.autograd.grad((torch.cat(outputs) * directions).sum(), [*features, *encoder.parameters()])

    torch.testing.assert_close(
        outputs_and_gradients(encoder(inputs)), outputs_and_gradients(dense_encoder(encoder, inputs))
    )


def test_a_link_has_its_distance_and_type_unless_the_encoder_is_short_sighted():
    shared = [(name, pattern, 1) for name in "ab" for pattern in ("@ENTITY x", "x @ENTITY", "x @ENTITY x")]
    graph, space = Graph.from_links([*shared, ("c", "@ENTITY x", 5)]), feature_space(load_encoder())

    inputs = Inputs.of(graph, space, Architecture())
    assert inputs.kinds.toarray()[[0, 2]].tolist() == [
        [1 + BEFORE, 1 + AFTER, 1 + MIDDLE],
        [1 + BEFORE, 4 + AFTER, 4 + MIDDLE],
    ]
    assert len(inputs.direct) == 7
    plain = Inputs.of(graph, space, Architecture(global_sight=False))
    assert plain.kinds.toarray()[[0, 2]].tolist() == [[1, 1, 1], [1, 0, 0]]


def test_masking_removes_just_the_chosen_direct_links(graph):
    inputs = Inputs.of(graph, feature_space(load_encoder()), Architecture())
    masked = torch.arange(len(inputs.direct)) % 4 == 0
    rest = inputs.without(masked)
    assert rest.direct.tolist() == inputs.direct[~masked].tolist()
    assert rest.kinds.nnz == inputs.kinds.nnz - masked.sum()


def test_dropout_is_only_for_training(graph):
    inputs = Inputs.of(graph, feature_space(load_encoder()), Architecture())
    encoder = GBEncoder.untrained(Architecture(), inputs)
    assert torch.equal(encoder.embed(inputs), encoder.embed(replace(inputs)))
    assert not torch.equal(encoder.train()(inputs)[0], encoder(inputs)[0])
