import json

import pytest

from seedset.errors import SeedsetError
from seedset.readers.labelled import Sentence, read_sentences

RECORD = {"text": "\U0001f9ea Jo lives in Oslo.", "h": {"pos": [2, 4]}, "t": {"pos": [14, 18]}, "relation": "lives_in"}
HEADER = (
    "key,relation,sentence,entity,entityCharOffsetBegin,entityCharOffsetEnd,"
    "slotValue,slotValueCharOffsetBegin,slotValueCharOffsetEnd"
)


def read(tmp_path, content, **options):
    path = tmp_path / "sentences"
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8", newline="")
    return read_sentences(path, **options)


def arguments(sentence):
    return sentence.text[slice(*sentence.head)], sentence.text[slice(*sentence.tail)]


def test_json_lines_count_code_points_and_number_their_sentences(tmp_path):
    typed = RECORD | {"id": "b", "h": {"pos": [1, 5], "type": "per"}}
    assert read(tmp_path, f"{json.dumps(RECORD)}\r\n\r\n{json.dumps(typed)}") == [
        Sentence(RECORD["text"], (2, 4), (14, 18), "lives_in", id=0),
        Sentence(RECORD["text"], (2, 4), (14, 18), "lives_in", ("PER", ""), "b"),
    ]


def test_positions_may_count_tokens(tmp_path):
    record = {"token": ["Jo", "Lund", "left", "Oslo"], "h": {"pos": [0, 2]}, "t": {"pos": [3, 4]}}
    assert arguments(*read(tmp_path, record, labelled=False)) == ("Jo Lund", "Oslo")


@pytest.mark.parametrize("separator", [",", "\t", "|"])
def test_angelis_offsets_index_the_escaped_sentence(tmp_path, separator):
    row = "k1,per:spouse,Then &#44; Ren&eacute; wed Jo .,x,10,22,x,26,29"
    sentences = read(tmp_path, f"My labels\n{HEADER}\n{row}\n,,,\n{HEADER}\n{row}\n".replace(",", separator))
    assert [(one.id, one.text, *arguments(one)) for one in sentences] == [
        ("k1", "Then , René wed Jo .", "René", "Jo")
    ] * 2


def test_an_empty_argument_is_kept_with_a_warning(tmp_path, caplog):
    assert read(tmp_path, RECORD | {"t": {"pos": [14, 13]}})[0].tail == (14, 14)
    assert "empty" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no sentences"),
        ("name,age\nJo,3", "no sentences"),
        ('{"text": ', "line 1: not valid JSON"),
        (RECORD | {"h": "Jo"}, 'no "pos"'),
        (RECORD | {"h": {"pos": [2, 99]}}, r"\[2, 99\] is not a span"),
        (RECORD | {"h": {"pos": [9, 2]}}, "is not a span"),
        (RECORD | {"h": {"pos": "24"}}, "is not a span"),
        (RECORD | {"relation": " "}, 'no "relation"'),
        (RECORD | {"relation": ["a", "b"]}, 'no "relation"'),
        (f"{HEADER}\nk1,per:spouse,Jo wed Al,x,0,2", "line 2: .* is not a span"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(SeedsetError, match=message):
        read(tmp_path, content)
