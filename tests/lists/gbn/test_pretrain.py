import json

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from seedset import SeedsetError
from seedset.lists.gbn import verbs
from seedset.lists.gbn.checkpoint import load_checkpoint
from seedset.lists.gbn.corpus import Corpus, tagged_corpus, unlabelled_corpora
from seedset.lists.gbn.encoder import Architecture, Inputs
from seedset.lists.gbn.features import feature_space
from seedset.lists.gbn.pretrain import Plan, pretrain
from seedset.models.encoder import load_encoder
from seedset.progress import listener
from seedset.readers.tagged import Mention, TaggedSentence

SMALL = Architecture(layers=2, width=16)


@pytest.fixture(scope="module")
def noise(graph, tmp_path_factory):
    """Random word vectors, so that whatever an encoder knows it has learned from the graph."""
    words = sorted({word.lower() for text in graph.entities + graph.patterns for word in text.split()})
    path, random = tmp_path_factory.mktemp("vectors") / "noise.txt", np.random.default_rng(0)
    path.write_text("".join(f"{word} {' '.join(map(str, random.normal(size=24)))}\n" for word in words))
    return path


@pytest.fixture(scope="module")
def space(noise):
    return feature_space(load_encoder(), noise)


def test_patterns_are_one_to_four_tokens_on_either_side_seen_twice():
    tokens = ["a", "b", "c", "d", "e"]
    sentences = [
        TaggedSentence([*tokens, "Oslo", "f"], [Mention(5, 6, "LOC")]),
        TaggedSentence([*tokens, "Ada", "Roe", "f", "once"], [Mention(5, 7, "PER")]),
        TaggedSentence(["Oslo", "g"], [Mention(0, 1, "ORG")]),
    ]
    corpus = tagged_corpus(sentences)
    left = ["e @ENTITY", "d e @ENTITY", "c d e @ENTITY", "b c d e @ENTITY"]
    assert set(corpus.graph.patterns) == {"@ENTITY f", *left, *(f"{pattern} f" for pattern in left)}
    assert {name: shares.tolist() for name, shares in corpus.types.items()} == {
        "Ada Roe": [0, 0, 1],
        "Oslo": [0.5, 0.5, 0],
    }


def test_a_large_graph_is_cut_into_parts_that_keep_their_shared_patterns(graph, links):
    [whole] = unlabelled_corpora(graph)
    assert (whole.graph.links != graph.links).nnz == 0
    parts = [corpus.graph for corpus in unlabelled_corpora(graph, len(links) // 2 + 1)]
    assert sorted(parts[0].entities + parts[1].entities) == graph.entities
    for part in parts:
        assert part.links.sum(0).min() >= 2
        assert {(part.entities[e], part.patterns[p], 1) for e, p in zip(*part.links.nonzero(), strict=True)} < {*links}


def test_self_supervision_draws_linked_nodes_together(graph, space, tmp_path):
    pretrain([Corpus(graph)], space, tmp_path / "out", SMALL, Plan(80))
    entities, patterns = load_checkpoint(tmp_path / "out", space).eval()(Inputs.of(graph, space, SMALL))
    cosines, linked = F.normalize(entities) @ F.normalize(patterns).T, torch.from_numpy(graph.links.toarray() > 0)
    assert cosines[linked].mean() > cosines[~linked].mean() + 0.2


def test_supervision_teaches_types_that_the_graph_does_not_show(graph, space, tmp_path):
    odd = np.arange(len(graph.entities)) % 2
    types = dict(zip(graph.entities, np.eye(2, dtype=np.float32)[odd], strict=True))
    pretrain([Corpus(graph, types)], space, tmp_path / "out", SMALL, Plan(60, self_supervised=False))
    vectors = F.normalize(load_checkpoint(tmp_path / "out", space).embed(Inputs.of(graph, space, SMALL))).numpy()
    cosines, same = vectors @ vectors.T, odd[:, None] == odd
    assert cosines[same].mean() > cosines[~same].mean() + 0.5


def test_an_interrupted_run_resumes_to_the_same_bytes(graph, space, tmp_path):
    corpora = [Corpus(graph, {name: np.float32([len(name) > 5]) for name in graph.entities}), Corpus(graph)]
    pretrain(corpora, space, tmp_path / "whole", SMALL, Plan(16))
    totals = []

    def interrupt(_, done, total):
        totals.append(total)
        if done == 13:
            raise KeyboardInterrupt

    token = listener.set(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            pretrain(corpora, space, tmp_path / "cut", SMALL, Plan(16))
        with pytest.raises(SeedsetError, match="unfinished run on other data"):
            pretrain(corpora[:1], space, tmp_path / "cut", SMALL, Plan(16))
        with pytest.raises(SeedsetError, match="unfinished"):
            load_checkpoint(tmp_path / "cut.partial", space)
        pretrain(corpora, space, tmp_path / "cut", SMALL, Plan(16))
    finally:
        listener.reset(token)
    assert totals[-1] == 6
    assert (tmp_path / "cut").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut", "whole"]


def test_it_goes_on_from_the_shipped_encoder_on_a_workspace(sample, tmp_path):
    verbs.pretrain(tmp_path / "out", graphs=[sample.graph(200)], steps=2)
    space = feature_space(load_encoder())
    new, old = (load_checkpoint(path, space).entity_input.weight for path in (tmp_path / "out", None))
    assert 0 < (new - old).abs().max() < 0.01


def test_another_file_is_never_overwritten(graph, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SeedsetError, match="left alone"):
        verbs.pretrain(tmp_path / "notes", graphs=[graph])
    assert (tmp_path / "notes").read_text() == "mine"


def test_too_little_text_is_explained(tmp_path):
    (tmp_path / "one.conll").write_text("Oslo B-LOC\nslept O\n")
    with pytest.raises(SeedsetError, match="no pattern occurs twice"):
        verbs.pretrain(tmp_path / "out", tagged=[tmp_path / "one.conll"])


def test_the_commands_pretrain_on_word_vectors_and_grow_with_them(links, kinds, noise, tmp_path, seedset_command):
    (tmp_path / "links.tsv").write_text("".join(f"{name}\t{pattern}\t1\n" for name, pattern, _ in links))
    (tmp_path / "text.conll").write_text("".join(f"in O\n{city} B-LOC\n\n" for city in kinds["city"][:3]))
    (tmp_path / "seeds.csv").write_text("list,term\ncity,Paris\ncity,Oslo\ncompany,Nokia\nperson,Tom Hale\n")
    common = "--graph", "links.tsv", "--vectors", noise
    assert seedset_command("pretrain", "text.conll", *common, "--steps", 60, "--out", "mine").returncode == 0
    grown = seedset_command(
        "grow", "--seeds", "seeds.csv", *common, "--method", "gbn", "--checkpoint", "mine", "--top", 3, "--json"
    )
    rows = [json.loads(line) for line in grown.stdout.splitlines()]
    assert [row["term"] in kinds[row["list"]] for row in rows] == [True] * 9
