import json
import shutil

import pytest

from seedset import SeedsetError, Workspace
from seedset.models.hub import DEFAULT_ENCODER, fetch


@pytest.fixture
def drugs(sample):
    sample.grow("drug", ["aspirin", "ibuprofen", "penicillin"], top=30)
    return sample


def terms(members):
    return [member.term for member in members]


def answers(workspace, *question, **options):
    return [answer.object for answer in workspace.ask(*question, **options)]


def test_decided_terms_leave_the_results_at_once_and_stay_out(drugs):
    first, second, *rest = terms(drugs.members("drug"))
    drugs.accept("drug", first.upper())
    drugs.reject("drug", second)
    assert [(member.rank, member.term) for member in drugs.members("drug")] == list(enumerate(rest, 1))
    assert first.lower() in map(str.lower, drugs.lists()[0].seeds)
    assert not {first, second} & set(terms(drugs.grow("drug", top=100)))
    drugs.forget("drug", first, second)
    assert terms(drugs.grow("drug", top=30)) == [first, second, *rest]


def test_rejections_lower_similar_terms(drugs):
    def score():
        return {member.term: member.score for member in drugs.grow("drug", top=300)}.get("cholera", -1)

    before = score()
    drugs.reject("drug", "pneumonia", "syphilis", "typhus", "meningitis")
    assert score() < before


def test_the_last_word_on_a_term_stands_however_it_is_spelled(drugs):
    drugs.accept("drug", "opioid")
    drugs.reject("drug", "Opioids")
    assert [(row.value, row.verdict) for row in drugs.decisions() if "pioid" in row.value] == [("opioids", "rejected")]


def test_decisions_survive_new_documents_and_another_encoder(drugs, tmp_path):
    drugs.reject("drug", "morphine", patterns="Such as @ENTITY")
    drugs.reject("spouse", "Pierre Curie", of="Marie Curie")
    drugs.merge("paracetamol", "naproxen")
    before = drugs.decisions()
    (tmp_path / "more.txt").write_text("Marie Curie married Pierre Curie. She took aspirin, morphine and ibuprofen.")
    drugs.add(tmp_path / "more.txt")
    encoder = shutil.copytree(fetch(DEFAULT_ENCODER), tmp_path / "encoder")
    with (encoder / "model.safetensors").open("r+b") as weights:  # Other weights, so that nothing cached is used.
        weights.seek(-(2**20), 2)
        weights.write(bytes(2**19))
    with Workspace(drugs.path, encoder=encoder) as other:
        assert other.grower().encoder.fingerprint != drugs.grower().encoder.fingerprint
        found = terms(other.grow("drug", top=60))
        assert "morphine" not in found and len({"paracetamol", "naproxen"} & set(found)) == 1
        assert "Pierre Curie" not in answers(other, "Marie Curie", "spouse")
        assert other.decisions() == before
    assert "such as @ENTITY" in [row.value for row in before]


def test_every_decision_can_be_taken_back_by_its_own_row(drugs):
    seeds = drugs.decisions()
    drugs.reject("drug", "fever", patterns="with @ENTITY")
    drugs.accept("per:children", "Ève Curie", of="Marie Curie")
    drugs.reject("city_of_birth", "Paris", of="Marie Curie")
    drugs.merge("Curie", "Marie Curie")
    drugs.split("Bayer", "Bayer (the employer)", "painkillers.md")
    made = [row for row in drugs.decisions() if row not in seeds]
    assert [row.kind for row in made] == ["term", "pattern", "fact", "fact", "merge", "split"]
    for row in made:
        if row.kind in ("merge", "split"):
            drugs.restore(row.value)
        elif row.kind == "pattern":
            drugs.forget(row.name, patterns=row.value)
        else:
            drugs.forget(row.name, row.value, of=row.of)
    assert drugs.decisions() == seeds


def test_a_fact_is_decided_from_either_side(sample):
    sample.reject("organizations_founded", "Intel", of="Gordon Moore")
    sample.accept("founded_by", "Robert Noyce", of="Intel")
    assert [(row.object, row.confidence) for row in sample.ask("Intel", "founded_by")] == [("Robert Noyce", 1.0)]


@pytest.mark.parametrize(
    ("verb", "arguments", "options", "message"),
    [
        ("accept", ["drugs", "codeine"], {}, "Did you mean 'drug'"),
        ("accept", ["drug", " "], {}, "Nothing is named"),
        ("reject", ["drug", "codeine", "zzyzx"], {}, "'zzyzx' does not occur"),
        ("reject", ["drug", "aspirin", "ibuprofen", "penicillin"], {}, "no member"),
        ("reject", ["drug"], {"patterns": "such as"}, "is no pattern"),
        ("reject", ["spuse", "Pierre Curie"], {"of": "Marie Curie"}, "Did you mean 'spouse'"),
        ("reject", ["spouse", "Pierre Curie"], {"of": "Mary Cury"}, "'Mary Cury' does not occur"),
        ("reject", ["parents", "Marie Curie"], {"of": "Ève Curie"}, "per:parents or org:parents"),
        ("forget", ["drug", "codeine"], {}, "no decision"),
        ("forget", ["spouse", "Pierre Curie"], {"of": "Marie Curie"}, "Nothing is decided"),
        ("merge", ["Intel", "Intel"], {}, "nothing to merge"),
        ("merge", ["Intel", "Zzyzx"], {}, "does not occur"),
        ("split", ["Bayer", "BAYER", "bayer.md"], {}, "the same name"),
        ("split", ["Bayer", "Bayer 2", "bayer.txt"], {}, "Did you mean 'bayer.md'"),
        ("split", ["Bayer", "Bayer 2", "intel.md"], {}, "does not occur in 'intel.md'"),
        ("restore", ["Intel"], {}, "no merged or split name"),
    ],
)
def test_mistakes_are_explained_and_change_nothing(drugs, verb, arguments, options, message):
    before = drugs.decisions(), drugs.members("drug")
    with pytest.raises(SeedsetError, match=message):
        getattr(drugs, verb)(*arguments, **options)
    assert (drugs.decisions(), drugs.members("drug")) == before


def test_the_commands_do_the_same(drugs, seedset_command):
    for command in (
        ["accept", "drug", "codeine", "fever"],
        ["forget", "drug", "fever"],
        ["reject", "drug", "--pattern", "with @ENTITY"],
        ["reject", "spouse", "--of", "Marie Curie", "Henri Becquerel"],
        ["merge", "Robert Noyce", "Noyce"],
    ):
        assert seedset_command(*command, "-w", drugs.path).returncode == 0
    rows = map(json.loads, seedset_command("decisions", "--json", "-w", drugs.path).stdout.splitlines())
    assert [(row["verdict"], row["value"]) for row in rows] == [
        *(("accepted", term) for term in ("aspirin", "codeine", "ibuprofen", "penicillin")),
        ("rejected", "with @ENTITY"),
        ("rejected", "Henri Becquerel"),
        ("merged", "Noyce"),
    ]
