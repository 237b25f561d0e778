from collections import Counter

import numpy as np
import pytest

from seedset.errors import SeedsetError
from seedset.facts.patterns.espresso import bootstrap
from seedset.facts.validators import ValidatorOptions, load_validator

BORN = [("Ada Roe", "Leeds"), ("Ben Cole", "York"), ("Cy Marsh", "Hull"), ("Di Moss", "Bath")]


def embed(texts):
    """Capitals point one way, and all else another."""
    return np.array([[text.isupper(), text.islower(), 0.1] for text in texts], float)


def test_pairs_and_patterns_grow_each_other_over_rounds():
    rows = [("a", "A", "likes"), ("b", "B", "likes"), ("b", "B", "loves"), ("c", "C", "loves"), ("d", "D", "hates")]
    rows += [("e", "E", "hates"), ("a", "A", "and"), ("f", "F", "and"), ("g", "G", "and")]
    counts = Counter(((first, second), f"$ARG1 {word} $ARG2") for first, second, word in rows)
    harvest = bootstrap(counts, [("a", "A")], embed)
    assert {pair: instance.round for pair, instance in harvest.instances.items()} == {("b", "B"): 1, ("c", "C"): 2}
    assert set(harvest.patterns) == {"$ARG1 likes $ARG2", "$ARG1 loves $ARG2"}
    backwards = bootstrap(Counter(dict(reversed(counts.items()))), [("a", "A")], embed)
    assert (backwards.instances, backwards.patterns) == (harvest.instances, harvest.patterns)


def test_the_ranker_prefers_the_pair_whose_offset_is_like_the_seeds():
    counts = Counter({(("a", "A"), "likes"): 1, (("B", "b"), "likes"): 5, (("c", "C"), "likes"): 1})
    harvest = bootstrap(counts, [("a", "A")], embed, rounds=1, instances_per_round=1)
    assert list(harvest.instances) == [("c", "C")]
    assert harvest.similarity([("c", "C"), ("B", "b")], embed) == pytest.approx([1, -1])


@pytest.mark.parametrize("seeds", [[], [("x", "X")]])
def test_nothing_grows_from_nothing(seeds):
    assert not bootstrap(Counter(), seeds, embed).instances


def test_a_pattern_is_learned_from_the_passages(facts_of):
    texts = [f"[per {name}] {words} [gpe {town}]." for name, town in BORN for words in ("was born in", "hails from")]
    texts += ["[per Eve Hart] hails from [gpe Derby].", "[per Eve Hart] flew to [gpe Rome]."]
    seeded, grown = (facts_of(load_validator(name, ValidatorOptions()), *texts) for name in ("patterns", "espresso"))
    assert grown - seeded == {("Eve Hart", "place_of_birth", "Derby")}


@pytest.mark.parametrize(
    "line",
    [
        "7\t{0}\t{1}\t{2}\tx\ty\tz\t3\t0.9\thttp://a.example",
        "f.txt\t1\t{0}\t{1}\t{2}\t0\t1\t1\t3\t3\t4\t0.9\tt\tp\tc\tx\ty\tz",
    ],
)
def test_a_pattern_is_learned_from_a_reverb_file(tmp_path, facts_of, line):
    rows = [line.format(name, words, town) for name, town in BORN for words in ("was born in", "hails from")]
    path = tmp_path / "reverb.txt"
    path.write_text("\r\n".join(["A title", "", *rows, line.format("bananas", "hails from", "afar")]))
    validator = load_validator("espresso", ValidatorOptions(reverb=path))
    assert facts_of(validator, "[per Eve Hart] hails from [gpe Derby].") == {("Eve Hart", "place_of_birth", "Derby")}


def test_another_file_is_no_reverb_file(tmp_path, facts_of):
    path = tmp_path / "reverb.txt"
    path.write_text("subject,object\n")
    with pytest.raises(SeedsetError, match="no ReVerb extractions"):
        facts_of(load_validator("espresso", ValidatorOptions(reverb=path)), "[per Ada] met [per Bo].")
