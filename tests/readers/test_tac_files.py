import hashlib

import pytest

from seedset.errors import SeedsetError
from seedset.readers.tac import EntryPoint, Response, read_assessments, read_queries, read_run

LINE = "Q1\tper:spouse\tmine\tD:30-60,D:0-20\tJo Lund\tPER\tD:4-10\t0.5"


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "file").write_text(text, encoding="utf-8", newline="")
        return tmp_path / "file"

    return write


def digest(text):
    return hashlib.md5(b"\0" * 16 + text.encode()).hexdigest()


def test_an_ldc_query_gives_an_entry_point_for_each_mention(write):
    mention = "<mention><name>{}</name><docid>D</docid><beg>{}</beg><end>9</end></mention>"
    path = write(
        f'<query_set><query id="L1"><mentions>{mention.format("P&amp;Q", 3)}{mention.format("PQ", 8)}</mentions>'
        "<enttype>org</enttype><slot0>org:founded_by</slot0><slot1>per:age</slot1></query></query_set>"
    )
    ids = ["CSSF16_ENG_" + digest(f"D:{beg}:9:org:founded_by:per:age")[-10:] for beg in (3, 8)]
    assert read_queries(path) == [
        EntryPoint(key, name, ("org:founded_by", "per:age"), "org", "D", "L1")
        for key, name in zip(ids, ["P&Q", "PQ"], strict=True)
    ]


def test_queries_of_2014_keep_their_ids(write):
    path = write(
        '\n<?xml version="1.0"?><query_set><query id="A"><name>\n Jo\n Lund</name><docid>D</docid>'
        "<enttype>PER</enttype><slot0>per:title</slot0><slot1/></query>"
        '<query id="B"><name>Norvale</name><enttype>ORG</enttype></query></query_set>'
    )
    assert read_queries(path) == [
        EntryPoint("A", "Jo Lund", ("per:title",), "per", "D", "A"),
        EntryPoint("B", "Norvale", (), "org", None, "B"),
    ]


def test_a_hop_1_id_hashes_the_escaped_filler():
    assert Response("Q", "D:0-9", 'Zoë "Z"', "D:1-7").next_query == "Q_" + digest('Q:Zoë \\"Z\\":D:1-7')[-12:]


def test_a_run_may_have_comments_and_windows_line_ends(write):
    assert read_run(write(f"# mine\r\n\r\n{LINE} # sure\r\n")) == (
        "mine",
        [Response("Q1", "D:0-20,D:30-60", "Jo Lund", "D:4-10")],
    )


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_queries, "<query_set><query>", "not valid XML"),
        (read_queries, "<query_set/>", "no queries"),
        (read_queries, '<query id="A"/>', "'A' has no <name>"),
        (
            read_queries,
            '<s><query id="A"><name>X</name></query><query id="A"><name>Y</name></query></s>',
            "two queries",
        ),
        (read_run, LINE.replace("\t", " "), "line 1: 1 columns"),
        (read_run, LINE.replace("0.5", "1.5"), "confidence '1.5'"),
        (read_run, LINE.replace("D:4-10", "4-10"), "'4-10' is no provenance"),
        (read_run, f"{LINE}\n{LINE.replace('mine', 'yours')}", "mine, yours"),
        (read_assessments, "1\tQ:per:age\tD:0-9\t3\tD:1-1\tmaybe\tNAM\tC\t0\tNAM", "judgment 'maybe'"),
        (read_assessments, "", "no assessments"),
    ],
)
def test_faults_are_named(write, read, text, message):
    with pytest.raises(SeedsetError, match=message):
        read(write(text))
