import pytest

from seedset.errors import SeedsetError
from seedset.readers.tac import Response, read_queries
from seedset.scoring.tac import score_run, summary


class Task:
    """Who founded Norvale, and in which city was each born? It has two entry points."""

    def __init__(self, folder):
        self.queries, self.run, self.gold = (folder / name for name in ("queries.xml", "run.tsv", "gold.tsv"))
        mentions = "".join(
            f"<mention><name>Norvale</name><docid>{doc}</docid><beg>0</beg><end>6</end></mention>" for doc in "AB"
        )
        self.queries.write_text(
            f'<query_set><query id="L"><mentions>{mentions}</mentions><enttype>org</enttype>'
            "<slot0>org:founded_by</slot0><slot1>per:city_of_birth</slot1></query></query_set>"
        )
        self.first, self.second = (point.id for point in read_queries(self.queries))
        self.lines, self.assessments = [], []

    def answer(self, query, filler, judgment="C", group="", *, given=True, forms=("NAM", "NAM")):
        """Add a filler to the assessments and the run, and return its hop-1 query."""
        span = f"A:0-{len(filler)}"
        if judgment:
            group = f"{query[:21]}:{group}" if group else "0"
            cells = ["1", f"{query}:slot", "A:0-99", filler, span, judgment, forms[0], "C", group, forms[1]]
            self.assessments.append("\t".join(cells))
        if given:
            self.lines.append("\t".join([query, "slot", "mine", "A:0-99", filler, "PER", span, "0.5"]))
        return Response(query, "A:0-99", filler, span).next_query

    def scores(self):
        self.run.write_text("\n".join(self.lines))
        self.gold.write_text("\n".join(self.assessments))
        return score_run(self.run, self.gold, self.queries)

    def figures(self, metric, hop):
        return next(pytest.approx((s.precision, s.recall)) for s in self.scores() if (s.metric, s.hop) == (metric, hop))


@pytest.fixture
def task(tmp_path):
    return Task(tmp_path)


def test_repeated_inexact_and_incorrect_answers_are_wrong_and_unassessed_ones_ignored(task):
    task.answer(task.first, "Jo Lund", group="1")
    task.answer(task.first, "Lund", group="1")
    task.answer(task.first, "Ines Varga and", "X")
    task.answer(task.first, "Oslo", "W")
    task.answer(task.first, "Nobody", None)
    task.answer(task.first, "Ines Varga", group="2", given=False)
    assert task.figures("SF-ALL-Micro", "0") == (1 / 4, 1 / 2)


def test_a_nominal_counts_only_where_its_class_has_no_name(task):
    task.answer(task.first, "the chemist", group="1", forms=("NOM", "NAM"))
    task.answer(task.first, "a baker", group="2", forms=("NOM", "NOM"))
    assert task.figures("SF-ALL-Micro", "0") == (1, 1 / 2)


def test_a_single_valued_slot_has_one_right_answer(task):
    below = task.answer(task.first, "Jo Lund", group="1")
    task.answer(below, "Oslo", group="1:1")
    task.answer(below, "Bergen", group="1:2")
    assert task.figures("SF-ALL-Micro", "1") == (1 / 2, 1)


def test_hop_1_is_wrong_under_a_wrong_parent_and_missed_under_an_unfound_one(task):
    task.answer(task.answer(task.first, "Jo Lund", group="1"), "Oslo", group="1:1")
    task.answer(task.answer(task.first, "Ines Varga", group="2", given=False), "Pécs", group="2:1", given=False)
    task.answer(task.answer(task.first, "Al Moss", "W"), "Hull", group="3:1")
    assert task.figures("SF-ALL-Micro", "1") == (1 / 2, 1 / 2)


def test_ldc_max_keeps_the_entry_point_that_is_best_over_both_hops(task):
    for query, hop_0, hop_1 in [(task.first, True, False), (task.second, False, True)]:
        task.answer(task.answer(query, "Jo Lund", group="1"), "Oslo", group="1:1", given=hop_1)
        task.answer(query, "Ines Varga", group="2", given=hop_0)
    task.answer(task.first, "Al Moss", "W")
    assert task.figures("LDC-MAX-ALL-Micro", "0") == (1, 1 / 2)
    assert task.figures("SF-ALL-Micro", "ALL") == (4 / 5, 4 / 6)
    assert task.figures("LDC-MEAN-ALL-Macro", "0") == ((2 / 3 + 1) / 2, (1 + 1 / 2) / 2)
    assert task.figures("LDC-MAX-ALL-Macro", "ALL") == (1, (1 / 2 + 1) / 2)
    lines = summary(task.scores()).splitlines()
    assert lines[1] == "SF-ALL-Micro            mine  0   0.7500 0.7500 0.7500"
    task.lines.reverse()
    task.assessments.reverse()
    assert summary(task.scores()).splitlines() == lines


def test_an_empty_run_scores_zero(task):
    task.answer(task.first, "Jo Lund", group="1", given=False)
    assert [score.f1 for score in task.scores()] == [0] * 15


def test_assessments_of_other_queries_are_refused(task):
    task.answer("CSSF16_ENG_0123456789", "Jo Lund", group="1")
    with pytest.raises(SeedsetError, match="assesses no query"):
        task.scores()
