import pytest

from seedset.errors import SeedsetError
from seedset.readers.queries import read_pairs, read_queries


def test_queries_as_people_type_them(tmp_path):
    path = tmp_path / "queries.jsonl"
    path.write_bytes(
        b'\xef\xbb\xbf{"Name": "Ada Roe", "slots": "spouse", "id": 7}\r\n\r\n{"name": "Dorvex", "doc": null}\r\n'
    )
    assert [(q.id, q.name, q.slots, q.doc) for q in read_queries(path)] == [
        ("7", "Ada Roe", ("spouse",), None),
        ("3", "Dorvex", (), None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"slots": ["spouse"]}', "line 1: no name"),
        ('{"name": "A", "slots": [1]}', "not a list of names"),
        ('{"name": ["A"]}', "not text"),
        ('{"id": 1, "name": "A"}\n{"id": 1, "name": "B"}', "two queries have the id"),
        ("\n", "no queries"),
    ],
)
def test_bad_queries_are_explained(tmp_path, text, message):
    (tmp_path / "queries.jsonl").write_text(text)
    with pytest.raises(SeedsetError, match=message):
        read_queries(tmp_path / "queries.jsonl")


def test_pairs_with_counter_examples(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("Deals\nObject;Subject;Label\nQuillon;Dorvex;\n;;\nOslo;Dorvex;No\n")
    assert read_pairs(path) == ([("Dorvex", "Quillon")], [("Dorvex", "Oslo")])
    path.write_text("subject,object,label\nDorvex,Oslo,maybe\n")
    with pytest.raises(SeedsetError, match="neither yes nor no"):
        read_pairs(path)
