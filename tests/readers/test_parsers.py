"""A parser that hangs, crashes or swells. The process that serves is the real one, with one more format."""

import zipfile

import pytest

from seedset.readers import limits, parsers
from seedset.readers.files import Unreadable

FAULTS = """
import ctypes, re, seedset.readers.documents as d
faults = {
    b"hang": lambda: re.match("(a*)*b", "a" * 99),
    b"crash": lambda: ctypes.string_at(0),
    b"swell": lambda: b"a" * 10**9,
}
def read(part):
    for word in part.read().split():
        yield faults[word]() if word in faults else d.Document(part.name, word.decode())
d._READERS[".bad"] = read
"""


@pytest.mark.parametrize("workers", [1, 3])
def test_one_bad_file_costs_one_document(tmp_path, monkeypatch, workers):
    monkeypatch.setattr(parsers, "_SERVE", FAULTS + parsers._SERVE)
    monkeypatch.setattr(limits, "PARSER_SECONDS", 1.5)
    monkeypatch.setattr(limits, "PARSER_BYTES", 500_000_000)
    files = {"1.bad": "hang", "2.html": "Oak.", "3.bad": "swell", "4.txt": "Pine."}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    with zipfile.ZipFile(tmp_path / "5.zip", "w") as archive:
        for name, content in {
            "a.txt": "Elm.",
            "b.bad": "Fir. Box. crash",
            "c.txt": "Ash.",
            "d.bad": "crash",
            "e.txt": "Yew.",
        }.items():
            archive.writestr(name, content)
    found = parsers.read_files(sorted(tmp_path.iterdir()), workers)
    assert [[item.reason if isinstance(item, Unreadable) else item.text for item in items] for items in found] == [
        ["took too long"],
        ["Oak."],
        ["needs too much memory"],
        ["Pine."],
        ["Elm.", "Fir.", "Box.", "crashed its parser", "Ash.", "crashed its parser", "Yew."],
    ]
