from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedset.text.values import spot_values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Roe, 45, left.", [("45", "age", "45")]),
        ("the forty-five-year-old", [("forty-five", "age", "45")]),
        ("She was 87.", [("87", "age", "87")]),
        ("It was 87 metres long.", [("87", "number", "87")]),
        ("It employs 12,500 or 1.5 million.", [("12,500", "number", "12500"), ("1.5 million", "number", "1500000")]),
        ("the Chief Executive\nOfficer", [("Chief Executive\nOfficer", "title", "chief executive officer")]),
        ("a Polish film director", [("Polish", "nationality", "Poland"), ("film director", "title", "film director")]),
        ("They polish shoes.", []),
        ("a Roman Catholic", [("Roman Catholic", "religion", "Catholicism")]),
        ("a center-left group", [("center-left", "politics", "centre-left")]),
        ("accused of second-degree murder", [("second-degree murder", "charge", "second-degree murder")]),
        ("convicted of cattle rustling in May Town", [("cattle rustling", "charge", "cattle rustling")]),
        ("had acute kidney failure", [("acute kidney failure", "cause", "acute kidney failure")]),
        ("died of sleeping sickness at home", [("sleeping sickness", "cause", "sleeping sickness")]),
        ("See https://www.dorvex.example/a.", [("https://www.dorvex.example/a", "url", "dorvex.example/a")]),
        ("Write to ada@dorvex.example now.", []),
    ],
)
def test_values_are_typed_and_normalised(text, expected):
    assert [(text[v.start : v.end], v.type, v.normalized) for v in spot_values(text)] == expected


PIECES = [
    "1",
    "1990",
    "May",
    "vice",
    "president",
    "aged",
    "one",
    "million",
    "died of",
    ",",
    "/",
    "-",
    ".",
    "İ",
    "ſix",
    "٣",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.just(" ") | st.text(max_size=2), max_size=25).map("".join))
def test_values_lie_in_the_text_and_apart(text):
    values = spot_values(text)
    assert all(0 <= value.start < value.end <= len(text) for value in values)
    assert all(a.end <= b.start for a, b in pairwise(values))
