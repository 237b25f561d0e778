import gzip
import json

import pytest

from seedset import SeedsetError
from seedset.readers.tagged import read_tagged

TOKENS = ["Ada", "Roe", "left", "Oslo", "#", "1"]
EXPECTED = [("Ada Roe", "PER"), ("Oslo", "LOC")]
DOCRED = {
    "sents": [["Hello"], TOKENS],
    "vertexSet": [[{"sent_id": 1, "pos": [3, 4], "type": "LOC"}], [{"sent_id": 1, "pos": [0, 2], "type": "PER"}]],
}


@pytest.fixture
def mentions(tmp_path):
    def read(text, name="tagged.txt"):
        data = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        sentences = read_tagged(tmp_path / name)
        return [(" ".join(one.tokens[start:end]), kind) for one in sentences for start, end, kind in one.mentions]

    return read


def conllu(*rows):
    lines = [f"{at}\t{word}\t_\t{part}\t_\t_\t0\tdep\t_\t{note}" for at, (word, part, note) in enumerate(rows, 1)]
    return "\n".join(["# sent_id = 1", "1-2\tboth" + "\t_" * 8, *lines, ""])


@pytest.mark.parametrize(
    "tags", ["B-PER I-PER O B-LOC", "I-PER I-PER O I-LOC", "B-PER E-PER O S-LOC", "b-PER L-PER o U-LOC"]
)
@pytest.mark.parametrize(("between", "end"), [(" ", "\n"), ("\t", "\r\n"), (" NNP I-NP ", " \n")])
def test_conll_in_every_tag_scheme_and_layout(mentions, tags, between, end):
    lines = [f"{token}{between}{tag}" for token, tag in zip(TOKENS, [*tags.split(), "O", "O"], strict=True)]
    assert mentions(end.join(["-DOCSTART- -X- O O", "", "# a comment", *lines, "", ""])) == EXPECTED


def test_numbered_tokens_and_columns_after_the_tag(mentions):
    assert mentions("1\tAda\tB-PER\t-\n2\tRoe\tI-PER\t-\n\n1\tOslo\tB-LOC\tchecked\n") == EXPECTED


def test_neighbouring_mentions_stay_apart(mentions):
    text = "Oslo I-LOC\nRome B-LOC\nAda I-PER\n\nRoe I-PER\n"
    assert mentions(text, "a.conll.gz") == [("Oslo", "LOC"), ("Rome", "LOC"), ("Ada", "PER"), ("Roe", "PER")]


def test_conllu_with_tags(mentions):
    rows = (
        ("Ada", "PROPN", "NER=B-PER"),
        ("Roe", "PROPN", "A=b|NER=I-PER"),
        ("left", "VERB", "_"),
        ("Oslo", "X", "NE=B-LOC"),
    )
    assert mentions(conllu(*rows)) == EXPECTED


def test_conllu_coreference_gives_names_and_terms_but_no_pronouns_or_clauses(mentions):
    text = conllu(
        ("The", "DET", "Entity=(1-person-new"),
        ("mayor", "NOUN", "_"),
        ("of", "ADP", "_"),
        ("Oslo", "PROPN", "Entity=(2-place-new-Oslo_%28city%29)1)"),
        ("sold", "VERB", "_"),
        ("her", "PRON", "Entity=(3-object-new(1-person-giv)"),
        ("heat", "NOUN", "_"),
        ("pump", "NOUN", "Entity=3)|SpaceAfter=No"),
    )
    assert mentions(text) == [("Oslo", "place"), ("heat pump", "object")]


@pytest.mark.parametrize("text", [json.dumps(DOCRED) + "\n\n", json.dumps([DOCRED], indent=1)])
def test_docred_as_lines_or_an_array(mentions, text):
    assert mentions(text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no tagged mentions"),
        ("Oslo O\n", "no tagged mentions"),
        ("Oslo B-LOC\nAda Roe left.\n", "line 2.*not a token and a tag"),
        (conllu(("Oslo", "PROPN", "NER=B-LOC")) + "2\tslept\n", "line 4: 2 columns"),
        ('{"text": "Oslo"}', "line 1: not a DocRED document"),
        ('[{"sents": ', "not valid JSON"),
        (json.dumps(DOCRED | {"sents": [["a"], ["b"]]}), "outside its sentence"),
    ],
)
def test_faults_are_named(mentions, text, message):
    with pytest.raises(SeedsetError, match=message):
        mentions(text)
