import numpy as np
import pytest
import torch

from seedset import SeedsetError
from seedset.lists.gbn.checkpoint import SHIPPED
from seedset.lists.gbn.grow import embed, expand
from seedset.models.encoder import load_encoder
from seedset.readers.graphs import Graph


def grow(graph, seeds, negatives=None, **options):
    seeds, negatives = (
        {name: [graph.entities.index(term) for term in terms] for name, terms in given.items()}
        for given in (seeds, negatives or {})
    )
    grown = expand(graph, seeds, negatives, encoder=load_encoder(), **{"top": 20} | options)
    return {name: [(graph.entities[row], score) for row, score in rows] for name, rows in grown.items()}


def test_lists_grown_together_share_out_the_entities_whatever_their_order(graph, kinds):
    seeds = {kind: names[:2] for kind, names in kinds.items()}
    grown = grow(graph, seeds)
    assert {kind: set(dict(rows)) for kind, rows in grown.items()} == {kind: set(kinds[kind][2:]) for kind in kinds}
    assert grow(graph, {kind: seeds[kind][::-1] for kind in reversed(seeds)}) == grown


def test_one_list_grows_from_one_seed_and_avoids_its_negatives(graph, kinds):
    before = torch.get_rng_state()
    found = grow(graph, {"city": ["Paris"]}, {"city": ["Rome"]}, top=15)["city"]
    assert {name for name, _ in found[:9]} == set(kinds["city"]) - {"Paris", "Rome"}
    assert "Rome" not in dict(found)
    assert len(found) == 15
    assert found[0][1] > 0.5 > found[-1][1]
    assert torch.equal(torch.get_rng_state(), before)


def test_the_smallest_graphs():
    assert grow(Graph.from_links([("Oslo", "in @ENTITY", 1)]), {"city": ["Oslo"]}) == {"city": []}
    pair = Graph.from_links([("Oslo", "in @ENTITY", 1), ("Rome", "in @ENTITY", 1)])
    [(name, score)] = grow(pair, {"city": ["Oslo"]})["city"]
    assert name == "Rome"
    assert 0 <= score <= 1


def test_the_shipped_encoder_is_small_and_puts_each_name_nearest_its_own_kind(graph, kinds):
    vectors = embed(graph, load_encoder().encode(graph.entities), load_encoder())
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(1)
    kind_of = {name: kind for kind, names in kinds.items() for name in names}
    assert [kind_of[graph.entities[row]] for row in nearest] == [kind_of[name] for name in graph.entities]
    assert SHIPPED.stat().st_size < 4_000_000


def test_other_features_are_refused_with_a_pointer_to_pretrain(graph, tmp_path):
    (tmp_path / "words.txt").write_text("paris 1 0\nrome 0 1\n")
    with pytest.raises(SeedsetError, match=r"all-MiniLM-L6-v2.*words\.txt.*seedset pretrain"):
        grow(graph, {"city": ["Paris"]}, vectors=tmp_path / "words.txt")


@pytest.mark.parametrize(
    ("name", "cause"), [("missing", "does not exist"), ("text", "is not a graph"), (".", "is not a graph")]
)
def test_a_file_that_is_no_checkpoint_is_refused(graph, tmp_path, name, cause):
    (tmp_path / "text").write_text("not weights")
    with pytest.raises(SeedsetError, match=cause):
        grow(graph, {"city": ["Paris"]}, checkpoint=tmp_path / name)
