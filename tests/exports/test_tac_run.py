from dataclasses import replace

from seedset.exports.tac import run_lines
from seedset.facts.records import Answer
from seedset.readers.ldc import split_documents
from seedset.readers.tac import read_run
from seedset.results import Evidence

TEXT = "Jo Lund founded Norvale. Lund was born on 4 May 1950."


def answer(slot, filler, kind, *, text=TEXT, hop=0, subject="Norvale", confidence=0.9, normalized=None, doc="D"):
    start = text.index(filler)
    evidence, source = Evidence(doc, 0, len(text), text), Evidence(doc, start, start + len(filler), filler)
    return Answer("Q", hop, subject, slot, filler, normalized or filler, confidence, (evidence,), kind, source)


def rows(*answers):
    return [line.split("\t") for line in run_lines(answers, "mine")]


def test_both_hops_have_tacs_columns_and_can_be_read_back(tmp_path):
    born = answer("per:date_of_birth", "4 May 1950", "date", hop=1, subject="Jo Lund", normalized="1950-05-04")
    orphan = replace(born, subject="Al Moss")
    first, second = rows(born, answer("org:founded_by", "Jo Lund", "per"), orphan)
    assert first == ["Q", "org:founded_by", "mine", "D:0-52", "Jo Lund", "PER", "D:0-6", "0.900"]
    assert second[1:] == ["per:date_of_birth", "mine", "D:0-52", "1950-05-04", "STRING", "D:42-51", "0.900"]
    (tmp_path / "run").write_text("\t".join(first))
    assert second[0] == read_run(tmp_path / "run")[1][0].next_query


def test_a_single_valued_slot_gets_its_best_answer_only():
    weak, strong = (answer("per:age", age, "age", confidence=sure) for age, sure in [("4", 0.6), ("50", 0.8)])
    assert [row[4] for row in rows(weak, strong, replace(weak, rival=True, confidence=1))] == ["50"]


def test_long_evidence_is_cut_to_four_short_spans_around_the_filler():
    text = "word " * 300 + "Jo Lund" + " word" * 300
    provenance = rows(answer("org:founded_by", "Jo Lund", "per", text=text))[0][3]
    spans = [tuple(map(int, span[2:].split("-"))) for span in provenance.split(",")]
    assert len(spans) == 4
    assert all(
        end - start < 150 and set(text[start : end + 1].split()) <= {"word", "Jo", "Lund"} for start, end in spans
    )
    assert min(spans)[0] < 1400 < 1600 < max(spans)[1]


def test_offsets_cover_the_escapes_of_an_ldc_source():
    source = '<doc id="D">Jo Lund founded P&amp;Q in May.</doc>'
    [(_, text)] = split_documents(source)
    [row] = rows(answer("per:organizations_founded", "P&Q", "org", text=text))
    start, end = map(int, row[6][2:].split("-"))
    assert (row[4], source[start : end + 1]) == ("P&Q", "P&amp;Q")


def test_text_opens_no_column_line_or_comment():
    [row] = rows(answer("org:alternate_names", "Mill\t#2\nLtd", "org", text="Mill\t#2\nLtd", doc="a, b#.txt"))
    assert row[4:7] == ["Mill 2 Ltd", "STRING", "a%2C%20b%23.txt:0-10"]
