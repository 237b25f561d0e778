import pytest

from seedset.text.matching import term_pattern
from seedset.text.terms import spot
from seedset.text.tokens import tokenize


def spotted(text):
    """Each candidate term, and the coordination that it is an item of."""
    tokens = tokenize([text])
    spans = spot(tokens)
    places = zip(tokens.start[spans.first], tokens.end[spans.stop - 1], spans.series, strict=True)
    return {text[start:end]: series for start, end, series in places}


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        (
            "The Snap-Fit Mk.2 and Miller's Blend use C++, not C. IL-6 rose.",
            ["Snap-Fit Mk.2", "Miller's Blend", "C++", "IL-6"],
        ),
        (
            "She joined the Bank of Norvale after the 1998 Dorvish general election.",
            ["Bank of Norvale", "1998 Dorvish general election"],
        ),
        ("Their album A Walk in the Rain sold well.", ["A Walk in the Rain"]),
        (
            "We saw acute renal failure after zolpatide-induced seizures.",
            ["acute renal failure", "renal failure", "zolpatide"],
        ),
        ("Supplier: Norvale\r\nChemicals shipped it.", ["Norvale\r\nChemicals"]),
        (
            "Der Arzt gab ihr gestern Aspirin gegen das Fieber, "
            "und sie nahm später noch etwas ibuprofeno dazu, weil es ihr am Abend nicht besser ging.",
            ["Aspirin", "Fieber", "ibuprofeno"],
        ),
    ],
)
def test_terms_are_spotted_without_labels(text, terms):
    assert set(terms) <= set(spotted(text))


def test_pronouns_and_small_words_are_no_terms():
    assert not {"It", "The", "He", "I"} & set(spotted("The board met. It adjourned. He said that I was late."))


def test_coordinated_terms_share_a_series():
    found = spotted("The firm ships rice to Kenya, Peru (by sea) and the Netherlands from Oslo.")
    assert found["Kenya"] == found["Peru"] == found["Netherlands"] > 0
    assert found["Oslo"] == found["rice"] == 0


@pytest.mark.parametrize(
    ("term", "text", "matches"),
    [
        ("WHO", "WHO asked who paid.", ["WHO"]),
        ("C", "Use C++ or C#, not C.", ["C"]),
        ("Heat Pump", "A heat\npump, not a reheat pump.", ["heat\npump"]),
        ("Miller's (x)", "Miller’s (x) won.", ["Miller’s (x)"]),
    ],
)
def test_a_given_term_matches_whole_words(term, text, matches):
    assert term_pattern(term).findall(text) == matches
