import pytest

from seedset.entities.spellings import abbreviates, initials, key


@pytest.mark.parametrize(
    "spellings",
    [
        ("heat pump", "Heat Pump", "heat pumps", "heat-pump", "the heat\npump"),
        ("HDB", "H.D.B.", "HDBs"),
        ("allergy", "allergies", "ALLERGIES"),
        ("Sinn Féin", "Sinn Fe\u0301in", "Sinn Fein"),
        ("Miller's Blend", "Miller’s Blend"),
    ],
)
def test_spellings_of_one_term_share_a_key(spellings):
    assert len(set(map(key, spellings))) == 1


@pytest.mark.parametrize(
    ("one", "other"), [("WHO", "who"), ("C", "C++"), ("C", "C#"), ("Williams", "William"), ("IL-6", "IL-8")]
)
def test_different_terms_do_not(one, other):
    assert key(one) != key(other)


def test_acronyms():
    assert initials("the United States of America") == {"USA", "USOA"}
    assert abbreviates("PTH", "parathyroid hormone")
    assert not abbreviates("PTH", "growth hormone")
