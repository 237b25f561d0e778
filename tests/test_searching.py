import json

import pytest

from seedset import SeedsetError

TEXTS = [
    "The pump gives heat. Zoë wrote it in C++.",
    "\U0001f9ea A heat\r\npump warms it. WHO asked who paid.",
    "It is in C, and costs 5 €. 東京都に住む。",
    "The pump gives heat.  Zoë wrote it in C++.",
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"Heat Pump"', [("d1", "heat\r\npump")]),
        ("WHO", [("d1", "WHO")]),
        ("C", [("d2", "C")]),
        ("€", [("d2", "€")]),
        ("東京", [("d2", "東京")]),
        ("pump costs", []),
        ('NEAR( "a* OR -^:\0', []),
    ],
)
def test_a_query_is_words_and_never_syntax(workspace_of, query, expected):
    assert [(hit.doc, hit.mentions[0].text) for hit in workspace_of(*TEXTS).search(query)] == expected


def test_words_in_a_row_come_first_and_copies_once(workspace_of):
    ws = workspace_of(*TEXTS)
    first, second = ws.search("heat pump")
    assert (first.doc, first.mentions[0].start, {second.doc, *second.copies}) == ("d1", 4, {"d0", "d3"})
    assert [hit.mentions[0].text for hit in ws.search("zoe c++")] == ["Zoë"]
    with pytest.raises(SeedsetError, match="nothing to search for"):
        ws.search(' "" ')


def test_the_commands_give_offsets_into_the_stored_text(workspace_of, seedset_command):
    ws = workspace_of(*TEXTS)
    (hit,) = map(json.loads, seedset_command("search", "heat pump", "--json", "-w", ws.path).stdout.splitlines())
    text = json.loads(seedset_command("document", hit["doc"], "--json", "-w", ws.path).stdout)["text"]
    assert text == TEXTS[1] and text[hit["mentions"][0]["start"] : hit["mentions"][0]["end"]] == "heat\r\npump"
    assert seedset_command("remove", "d1", "-w", ws.path).stdout == "Removed 1 document.\n"
    assert "no document 'd1'" in seedset_command("document", "d1", "-w", ws.path).stderr
