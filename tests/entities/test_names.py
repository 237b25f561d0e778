import pytest

from seedset.entities.anaphors import spot_anaphors
from seedset.entities.linking import Naming, link
from seedset.entities.names import occurrences, same_name, shortens, stated_aliases


@pytest.mark.parametrize(
    ("one", "other", "person", "same"),
    [
        ("Dorvex, Inc.", "dorvex", False, True),
        ("Dr. Ada Roe", "Ada K. Roe", True, True),
        ("Ada King Roe", "Ada K. Roe", True, True),
        ("Ada King Roe", "Ada May Roe", True, False),
        ("Ben Roe", "Ben Roe Jr.", True, False),
        ("Dorvex Paints", "Dorvex Marine Paints", False, False),
    ],
)
def test_same_name(one, other, person, same):
    assert same_name(one, other, person=person) == same_name(other, one, person=person) == same


def test_short_forms():
    assert shortens("Roe", "Ada Roe", person=True)
    assert shortens("H.D.B.", "The Harbour Dredging Board", person=False)
    assert not shortens("Ben Roe", "Ada Roe", person=True)


def test_occurrences_keep_offsets_and_word_bounds():
    text = "İ \U0001f9ea Måløy\r\nWorks, not Maloy Workshop. WHO asked who uses C++ or C."
    assert [text[a:b] for a, b in occurrences("måløy works", text)] == ["Måløy\r\nWorks"]
    assert [len(occurrences(name, text)) for name in ("WHO", "C++", "C")] == [1, 1, 1]


def test_stated_aliases():
    text = "Then the Harbour Dredging Board (HDB) hired Peter Garvey, also known as Pete Sparrow."
    assert stated_aliases("Harbour Dredging Board", text) == {"HDB"}
    assert stated_aliases("HDB", text) == {"Harbour Dredging Board"}
    assert stated_aliases("Peter Garvey", text) == {"Pete Sparrow"}
    assert stated_aliases("Pete Sparrow", text) == {"Peter Garvey"}


def test_anaphors_include_what_the_text_has_called_something():
    text = "Zol is a new drug. The drug helps, the IT staff say, and the company sells it. The weather is fine."
    assert [text[a.start : a.end] for a in spot_anaphors(text)] == ["The drug", "the company", "it"]


def test_a_surname_in_a_later_passage_is_the_subject_of_the_life():
    ada, ben = Naming(0, "Ada Roe", "per", (0, 0)), Naming(2000, "Ben Roe", "per", (1, 0))
    roe, first = Naming(2050, "Roe", "per", (1, 0)), Naming(4000, "Ben", "per", (2, 0))
    entities = link([ada, ben, roe, first])
    assert entities[roe] is entities[ada] is not entities[ben] is entities[first]
