import pytest

from seedset.facts.validators import ValidatorOptions, load_validator
from seedset.facts.validators.naist import COMBINATIONS, NaistValidator


@pytest.fixture(scope="module")
def parts():
    return [load_validator(method, ValidatorOptions()) for method in ("pcnn", "espresso")]


def test_the_system_finds_what_both_know_and_what_only_espresso_does(facts_of):
    found = facts_of(load_validator("naist", ValidatorOptions()), "[per Ada Roe], 45, was born in [gpe Leeds].")
    assert found == {("Ada Roe", "place_of_birth", "Leeds"), ("Ada Roe", "age", "45")}


@pytest.mark.parametrize("name", COMBINATIONS)
def test_a_pair_that_both_classifiers_find_is_surer_than_one_that_only_one_does(marked, parts, name):
    (claims,) = NaistValidator(*parts, name).validate([marked("[per Ada Roe], 45, was born in [gpe Leeds].")])
    confidence = {claim.relation: claim.confidence for claim in claims}
    assert confidence.get("age", 0) <= confidence["place_of_birth"] <= 1
