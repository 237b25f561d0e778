import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedset.errors import SeedsetError
from seedset.facts.validators import ValidatorOptions, load_validator
from seedset.facts.validators.patterns import PatternValidator
from seedset.readers.patterns import parse_patterns


def validator_of(text):
    return PatternValidator(parse_patterns(text, "mine.txt"))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[per Ada] (1815–1852) wrote.", "Ada date_of_birth 1815; Ada date_of_death 1852"),
        ("It was led by [per Ada] (1986–1993).", ""),
        (
            "Born in [gpe Leeds], [per Ada] later died in [gpe York].",
            "Ada place_of_birth Leeds; Ada place_of_death York",
        ),
        ("The son of [per Ada] was born in [gpe Leeds].", ""),
        ("[per Ada] met [per Bo], who was born in [gpe Leeds].", "Bo place_of_birth Leeds"),
        ("[per Ada] said [per=Ada: her] father was born in [gpe Leeds].", ""),
        ("[per Ada] left [per=Ada: her] husband, [per Bo].", "Ada spouse Bo"),
        ("[per Ada] had two sons, [per Bo] and [per Cy].", "Bo parent Ada; Bo sibling Cy; Cy parent Ada"),
        ("[per Ada] is the mother-in-law of [per Bo].", "Ada other_family Bo"),
        ("[per Ada] starred in [misc Born to Run] in 1990.", ""),
        ("[per Ada] praised [org General Mills].", ""),
        ("[per Dorvex] acquired [misc Quillon].", "Quillon parent_organization Dorvex"),
        ("[org Dorvex] bought [per Ben Cole].", ""),
        ("The host, a friend of [per Bo], was a painter.", ""),
        ("[per Ada] was glad: with the help of [per Bo]'s father, [per=Ada: she] won.", ""),
        ("[gpe Oslo]-based [org Dorvex] grew.", "Dorvex headquarters Oslo"),
    ],
)
def test_our_patterns_follow_the_grammar_of_the_sentence(facts_of, markup, expected):
    found = facts_of(load_validator("patterns", ValidatorOptions()), markup)
    assert "; ".join(sorted(" ".join(fact) for fact in found)) == expected


def test_a_file_in_relationfactorys_format_replaces_ours(tmp_path, facts_of, caplog):
    path = tmp_path / "patterns.txt"
    lines = ["# Mine", "", "per:children\t$ARG1 BEGAT * $ARG2", "per:siblings $ARG0 's kin , $ARG0"]
    lines += ["org:founded $ARG1 dawned $ARG2", "org:city_of_headquarters $ARG2-run $ARG1", "per:age $ARG1 only"]
    path.write_text("\r\n".join(lines), encoding="utf-16")
    found = facts_of(
        load_validator("patterns", ValidatorOptions(patterns=path)),
        "[per Ada] begat little [per Bo].",
        "[per Cy] begat [per Di].",
        "[per Ed]’s kin, [per Flo], married [per Gus].",
        "[gpe Oslo]-run [org Dorvex] dawned in 1990.",
        "[org Quillon] begat little [per Bo].",
    )
    assert found == {
        ("Bo", "parent", "Ada"),
        ("Ed", "sibling", "Flo"),
        ("Flo", "sibling", "Ed"),
        ("Dorvex", "date_founded", "1990"),
        ("Dorvex", "headquarters", "Oslo"),
    }
    assert "lack $ARG1 or $ARG2: 7" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("per:spose $ARG1 wed $ARG2", "line 1: There is no slot 'per:spose'. Did you mean 'per:spouse'"),
        ("\nper:spouse $ARG1 {wed $ARG2", "line 2: .ARG2 is inside braces"),
        ("per:spouse $ARG1 wed} $ARG2", "braces do not pair up"),
        ("per:spouse $ARG1 @wed $ARG2", "@wed is not defined"),
        ("per:spouse $ARG1 <dates> $ARG2", "Did you mean '<date>'"),
        ("per:spouse $ARG1 {a b}! $ARG2", "more than single tokens"),
        ("name,age\nAda,3", "no line has a slot and two arguments"),
    ],
)
def test_a_bad_pattern_is_named(text, message):
    with pytest.raises(SeedsetError, match=message):
        validator_of(text)


def combined(parts):
    groups = st.tuples(parts, parts, st.sampled_from(["", "?", "*", "+"]))
    sequences = st.tuples(parts, parts).map(lambda p: (f"{p[0][0]} {p[1][0]}", p[0][1] + p[1][1]))
    return sequences | groups.map(lambda g: (f"{{{g[0][0]}|{g[1][0]}}}{g[2]}", f"(?:{g[0][1]}|{g[1][1]}){g[2]}"))


#: A pattern, and the regular expression that means the same of one-letter words.
PATTERNS = st.recursive(
    st.sampled_from([("a", "a"), ("b", "b"), ("*", ".{1,4}"), ("{a}!", "[^a]")]), combined, max_leaves=5
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(PATTERNS, st.text("abc", max_size=6))
def test_the_matcher_agrees_with_regular_expressions(facts_of, pattern, letters):
    found = facts_of(validator_of(f"spouse $ARG1 {pattern[0]} $ARG2"), f"[per Ada] {' '.join(letters)} [per Bo]")
    assert bool(found) == bool(re.fullmatch(pattern[1], letters))
