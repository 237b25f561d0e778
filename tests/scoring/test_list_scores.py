import json

import pytest

from seedset import SeedsetError
from seedset.scoring.lists import Marks, mark, score_lists, scores, throughput_curve


@pytest.fixture
def files(tmp_path):
    rows = [("drug", 2, "pain"), ("drug", 1, "Aspirin"), ("drug", 3, "codeine"), ("city", 1, "Oslo"), ("pet", 1, "cat")]
    lines = (json.dumps(dict(zip(("list", "rank", "term"), row, strict=True))) for row in rows)
    (tmp_path / "run.jsonl").write_text("\n".join(lines))
    (tmp_path / "gold.csv").write_text("List;Term\ndrug;aspirin\nDrug;codeine\ncity;Oslo\ncity;Rome\n")
    return tmp_path / "run.jsonl", tmp_path / "gold.csv"


def test_seeds_and_repeats_in_any_spelling_are_misses():
    members = [["aspirin", "ASA"], ["codeine"], ["morphine"]]
    marks = mark(["ASA", "aspirin", "codeine", "pain", "morphine"], members, ["codeine"], str)
    assert marks == Marks([True, False, False, False, True], 2)


def test_figures_by_hand():
    first, second, mean = scores({"a": Marks([True, False, True], 2), "b": Marks([False, True], 9)}, [1, 4])
    assert (first.precision, first.map) == ({1: 1, 4: 0.5}, 0.75)
    assert first.average_precision == pytest.approx((1 + 2 / 3) / 2)
    assert second.average_precision == pytest.approx(1 / 2 / 4)
    assert (mean.precision, mean.map) == ({1: 0.5, 4: 0.375}, 0.4375)


def test_throughput_counts_only_what_was_given():
    assert throughput_curve([Marks([True, False, True], 5), Marks([True], 5)], step=2) == ([3, 4], [2 / 3, 3 / 4])


def test_files_are_scored_by_rank_without_case(files, tmp_path):
    assert [(row.list, row.precision) for row in score_lists(*files, at=[1])] == [
        ("city", {1: 1}),
        ("drug", {1: 1}),
        ("mean", {1: 1}),
    ]
    assert score_lists(*files, at=[1], exact=True)[1].precision == {1: 0}
    (tmp_path / "seeds.csv").write_text("list,term\ndrug,codeine\n")
    assert score_lists(*files, seeds=tmp_path / "seeds.csv")[1].precision == {3: 1 / 3}


def test_gold_with_spellings(files, tmp_path):
    (tmp_path / "gold.jsonl").write_text(
        '{"list": "drug", "forms": ["aspirin", "codeine"]}\n{"list": "pet", "term": "cat"}'
    )
    assert [row.precision[3] for row in score_lists(files[0], tmp_path / "gold.jsonl")] == [1 / 3] * 3


def test_faults_are_named(files, tmp_path):
    with pytest.raises(SeedsetError, match=r"\.png, \.svg"):
        score_lists(*files, plot=files[1])
    with pytest.raises(SeedsetError, match="cannot be written"):
        score_lists(*files, plot=tmp_path / "no" / "plot.png")
    files[1].write_text("list,term\ncitys,Oslo\n")
    with pytest.raises(SeedsetError, match="Did you mean 'citys'"):
        score_lists(*files)


def test_the_command_scores_and_plots_lists(files, tmp_path, seedset_command):
    done = seedset_command(
        "score", "run.jsonl", "--gold", "gold.csv", "--at", 1, "--at", 2, "--plot", "p.png", "--json"
    )
    assert json.loads(done.stdout.splitlines()[-1])["precision"] == {"1": 1, "2": 0.5}
    assert "pet" in done.stderr
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_tells_facts_and_tac_runs_from_lists(tmp_path, seedset_command):
    (tmp_path / "facts.jsonl").write_text('{"relation": "acquired", "subject": "Dorvex", "object": "Quillon"}')
    (tmp_path / "gold.csv").write_text("subject,object\nDorvex,Quillon\n")
    done = seedset_command("score", "facts.jsonl", "--gold", "gold.csv", "--json")
    assert json.loads(done.stdout.splitlines()[-1])["f1"] == 1
    assert "for lists" in seedset_command("score", "facts.jsonl", "--gold", "gold.csv", "--at", 5).stderr
    assert "--queries" in seedset_command("score", "gold.csv", "--gold", "gold.csv").stderr
