import pytest

from seedset.facts.validators import ValidatorOptions, load_validator


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[per Ines Varga] was born on [date 4 May 1950].", {("Ines Varga", "date_of_birth", "4 May 1950")}),
        ("[per Ines Varga] graduated from [org Harbour College].", {("Ines Varga", "school", "Harbour College")}),
        ("[per Ines Varga] is the daughter of [per Jo Lund].", {("Ines Varga", "parent", "Jo Lund")}),
        ("[org Norvale] was founded in [date 1921].", {("Norvale", "date_founded", "1921")}),
        ("[per Ines Varga] lost the second round to [per Jo Lund].", set()),
    ],
)
def test_the_shipped_pcnn_finds_plain_facts_and_no_others(marked, text, expected):
    validator, passage = load_validator("pcnn", ValidatorOptions()), marked(text)
    [claims] = validator.validate([passage])
    sure = [claim for claim in claims if claim.confidence >= validator.threshold]
    assert {(passage.spelling(c.subject), c.relation, passage.spelling(c.object)) for c in sure} == expected


def test_no_passages_give_no_claims():
    assert load_validator("pcnn", ValidatorOptions()).validate([]) == []
