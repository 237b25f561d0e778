"""`learn`, on model-written text."""

import logging

import pytest

from seedset.errors import SeedsetError
from seedset.facts.decisions import Decisions
from seedset.facts.finders import learned_slots

DESIGNS = [
    ("Harlow Tower", "Marta Ellwood"),
    ("Kestrel Hall", "Peter Garvey"),
    ("Ashby Library", "Ines Carvalho"),
    ("Redfern Theatre", "Daniel Okafor"),
    ("Tidewell Museum", "Greta Lindauer"),
    ("Corvane House", "Simon Aldridge"),
]
TEXTS = {
    f"d{number}": f"{building} is a building in {town}. It was designed by {architect} and opened by {guest}."
    for number, ((building, architect), town, guest) in enumerate(
        zip(
            DESIGNS,
            ["Leeds", "Boston", "Lisbon", "Sydney", "Hamburg", "Dublin"],
            ["Ann Cole", "Tom Reyes", "Eva Lind", "Omar Said", "Karl Vogt", "Nora Flynn"],
            strict=True,
        )
    )
} | {"life": "Simon Aldridge was born in Cork."}
EXAMPLES, REST = DESIGNS[:3], set(DESIGNS[3:])
SAYS = "{subject} was designed by {object}."


def names(rows):
    return [(row.subject, row.object) for row in rows]


def test_examples_find_the_rest_with_evidence_and_are_not_repeated(holding):
    pairs = holding(**TEXTS).learn("designer", EXAMPLES, top=10)
    assert set(names(pairs[:3])) == REST
    assert set(names(pairs)).isdisjoint(EXAMPLES)
    assert [pair.rank for pair in pairs] == list(range(1, len(pairs) + 1))
    for pair in pairs:
        assert all(TEXTS[span.doc][span.start : span.end] == span.text for span in pair.evidence)
        assert all(any(name in span.text for span in pair.evidence) for name in (pair.subject, pair.object))


def test_order_and_case_of_examples_do_not_matter(holding):
    workspace = holding(**TEXTS)
    typed = [(one.lower(), other.upper()) for one, other in reversed(EXAMPLES)]
    assert workspace.learn("designer", typed) == workspace.learn("designer", EXAMPLES)


def test_a_sentence_alone_is_enough(holding):
    assert set(names(holding(**TEXTS).learn("designer", says=SAYS, top=6))) == set(DESIGNS)


def test_a_sentence_alone_finds_only_what_echoes_it(sample):
    found = names(sample.learn("acquired", says="{subject} acquired {object}.", top=15))
    assert ("Microsoft", "Skype") in found
    assert not [subject for subject, _ in found if subject.isdigit() or subject in ("Warsaw", "London")]


def test_a_learned_relation_is_a_slot_in_either_direction_and_hop(holding):
    workspace = holding(**TEXTS)
    workspace.learn("Designed by", EXAMPLES, says=SAYS)
    assert [a.object for a in workspace.ask("Corvane House", "designed_by", "place_of_birth")] == [
        "Simon Aldridge",
        "Cork",
    ]
    assert [a.object for a in workspace.ask("Cork", "births_in_city", "reverse:designed_by")] == [
        "Simon Aldridge",
        "Corvane House",
    ]
    later = holding(
        new="Orrin Court is a building in York. It was designed by Lena Marsh and opened by Bo Hart in 1990."
    )
    assert set(names(later.extract(["designed_by"]))) == {*DESIGNS, ("Orrin Court", "Lena Marsh")}


def test_negatives_and_rejections_are_left_out_and_the_lesson_is_kept(holding):
    workspace = holding(**TEXTS)
    wrong = ("Redfern Theatre", "Omar Said")
    assert wrong not in names(workspace.learn("designer", EXAMPLES, negatives=[wrong]))
    Decisions(workspace.db).decide("Tidewell Museum", learned_slots(workspace.db)["designer"], "Karl Vogt", False)
    again = names(workspace.learn("designer"))
    assert set(again[:3]) == REST
    assert {wrong, ("Tidewell Museum", "Karl Vogt")}.isdisjoint(again)


def test_a_negative_lowers_the_pairs_that_are_worded_like_it(holding):
    workspace, like = holding(**TEXTS), ("Tidewell Museum", "Karl Vogt")
    before, after = (
        {
            (pair.subject, pair.object): pair.confidence
            for pair in workspace.learn("designer", EXAMPLES, negatives=wrong)
        }
        for wrong in ([], [("Harlow Tower", "Ann Cole")])
    )
    assert after[like] < min(before[like], 0.5) < min(after[pair] for pair in REST)


def test_an_example_that_no_document_states_is_reported_and_never_found(holding, caplog):
    workspace = holding(**TEXTS)
    assert ("Dorvex", "Oslo") not in names(
        [*workspace.learn("designer", [*EXAMPLES, ("Dorvex", "Oslo")]), *workspace.extract()]
    )
    assert "'Dorvex' and 'Oslo', so that example has no evidence" in caplog.text


def test_espresso_shows_its_patterns_and_keeps_them(holding, caplog):
    workspace = holding(**TEXTS)
    with caplog.at_level(logging.INFO, "seedset"):
        assert set(names(workspace.learn("designer", EXAMPLES, method="espresso"))) == REST
    assert "$ARG1 was designed by $ARG2" in caplog.text
    assert [answer.object for answer in workspace.ask("Corvane House", "designer")] == ["Simon Aldridge"]


def test_lists_mark_and_type_arguments_that_are_no_names(holding):
    effects = [("aspirin", "nausea"), ("warfarin", "bleeding"), ("cisplatin", "kidney damage"), ("lithium", "tremor")]
    workspace = holding(**{drug: f"In two patients, {drug} caused {effect} within a week." for drug, effect in effects})
    workspace.grow_all({"drug": [drug for drug, _ in effects], "effect": [effect for _, effect in effects]}, top=1)
    assert set(names(workspace.learn("causes", effects[:2], subject="drug", object="effect", top=2))) == set(
        effects[2:]
    )


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("designer", {}, "nothing to learn"),
        ("designer", {"says": "{subject} was designed."}, "has no {object}"),
        ("designer", {"examples": [("Dorvex", "Oslo")]}, "No passage states any"),
        ("designer", {"examples": ("Harlow Tower", "Marta Ellwood")}, "is no pair"),
        ("designer", {"examples": EXAMPLES, "subject": "building"}, "no list 'building'"),
        ("designer", {"examples": EXAMPLES, "method": "expresso"}, "'espresso'"),
        ("spouse", {"examples": EXAMPLES}, "built in"),
        ("a:b", {"examples": EXAMPLES}, "cannot name a relation"),
    ],
)
def test_a_bad_lesson_is_explained(holding, name, options, message):
    with pytest.raises(SeedsetError, match=message):
        holding(**TEXTS).learn(name, **options)


def test_a_pair_across_sentences_yields_to_one_within_a_sentence(sample):
    examples = [("morphine", "nausea"), ("streptomycin", "deafness"), ("naproxen", "ulcers")]
    sample.grow("drug", ["lisinopril", "amlodipine", "salbutamol"])
    sample.grow("complaint", ["cough", "nausea", "ulcers"])
    pairs = sample.learn("causes", examples, says="{subject} causes {object}.", subject="drug", object="complaint")
    assert [pair.subject.lower() for pair in pairs if pair.object == "cough" and pair.confidence > 0.5] == [
        "lisinopril"
    ]
