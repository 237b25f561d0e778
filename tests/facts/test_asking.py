"""`ask`, on model-written text."""

import json
import subprocess
import sys

import pytest

from seedset.errors import SeedsetError
from seedset.facts.decisions import Decisions
from seedset.facts.records import Query
from seedset.facts.slots import SLOTS

FIRM = (
    "Norvale Chemicals Ltd is a maker of paints. The company was founded by Ingrid Halvorsen in 1952. "
    "It is headquartered in Bergen, Norway."
)
LIFE = (
    "Ingrid Marie Halvorsen (4 May 1921 – 9 June 2003) was a Norwegian chemist. Halvorsen was born in Trondheim. "
    "She studied at the University of Oslo. In 1946 she married Peter Lund. Her brothers were Nils Halvorsen and "
    "Anders Halvorsen."
)


def objects(answers):
    return [answer.object for answer in answers]


def test_two_hops_cross_documents_and_cite_them(holding):
    first, second = holding(firm=FIRM, life=LIFE).ask("Norvale Chemicals", "founded_by", "date_of_birth")
    assert (first.hop, first.object, first.evidence[0].doc) == (0, "Ingrid Halvorsen", "firm")
    assert (second.hop, second.subject, second.normalized) == (1, "Ingrid Halvorsen", "1921-05-04")
    assert second.evidence[0].doc == "life"


def test_a_profile_follows_surnames_and_pronouns_with_exact_evidence(holding):
    answers = holding(life=LIFE).ask("ingrid halvorsen")
    assert {(answer.slot, answer.object) for answer in answers} >= {
        ("per:place_of_birth", "Trondheim"),
        ("per:schools_attended", "University of Oslo"),
        ("per:spouse", "Peter Lund"),
        ("per:date_of_death", "9 June 2003"),
    }
    for answer in answers:
        assert all(LIFE[span.start : span.end] == span.text for span in (*answer.evidence, answer.filler))
        assert any(answer.object in span.text for span in answer.evidence)


def test_the_queried_entity_is_never_its_own_answer(holding):
    answers = holding(life=LIFE).ask("Nils Halvorsen", "siblings", "siblings")
    assert {a.object for a in answers if a.hop == 0} == {"Ingrid Marie Halvorsen", "Anders Halvorsen"}
    assert {a.object for a in answers if a.hop == 1} == {"Ingrid Marie Halvorsen", "Anders Halvorsen"}


def test_sources_that_agree_give_one_answer_in_its_fullest_form(holding):
    workspace = holding(life=LIFE, note="Ingrid Halvorsen was born in 1921 and became a chemist.")
    (answer,) = workspace.ask("Ingrid Halvorsen", "date_of_birth")
    assert (answer.object, answer.support) == ("4 May 1921", 2)


def test_a_namesake_born_in_another_year_lends_no_facts(holding):
    workspace = holding(life=LIFE, other="Ingrid Halvorsen (born 3 March 1980) is a skier. She is married to Jon Dahl.")
    assert objects(workspace.ask("Ingrid Halvorsen", "spouse", doc="life")) == ["Peter Lund"]
    assert objects(workspace.ask("Ingrid Halvorsen", "spouse", doc="other")) == ["Jon Dahl"]


def test_a_surname_late_in_a_long_life_is_still_its_subject(holding):
    filler = "The laboratory grew through the following decade, and the work went well. " * 20
    text = f"Ingrid Halvorsen was a chemist.\n\n{filler}\n\n{filler}\n\nHalvorsen died in Stavanger."
    assert objects(holding(life=text).ask("Ingrid Halvorsen", "place_of_death")) == ["Stavanger"]


def test_an_acronym_that_one_document_gives_finds_another(holding):
    workspace = holding(a="The Harbour Dredging Board (HDB) met in May.", b="HDB was founded in 1902.")
    assert objects(workspace.ask("Harbour Dredging Board", "date_founded")) == ["1902"]


def test_a_heading_that_names_two_firms_does_not_make_them_one(holding):
    text = "# Bayer and Pfizer\n\nBayer is a German company. It was founded in 1863.\n\nPfizer was founded in 1849."
    text += " It is based in New York."
    workspace = holding(a=text)
    assert [objects(workspace.ask(name, "date_founded")) for name in ("Bayer", "Pfizer")] == [["1863"], ["1849"]]
    assert objects(workspace.ask("New York", "headquarters_in_city")) == ["Pfizer"]


def test_a_denial_holds_for_the_subjects_mentions_in_other_sentences(holding):
    workspace = holding(a="Peter Vance is a chemist. Vance was not born in Leeds. He died of a stroke in 2019.")
    assert "Leeds" not in objects(workspace.ask("Peter Vance", "place_of_birth", threshold=0))


def test_accents_need_not_be_typed(holding):
    assert objects(holding(a="José Müller was born in Lisbon.").ask("Jose Muller", "place_of_birth")) == ["Lisbon"]


def test_thresholds_apply_to_each_hop_and_top_to_each_subject(holding):
    workspace = holding(firm=FIRM, life=LIFE)
    assert [a.hop for a in workspace.ask("Ingrid Halvorsen", "siblings", "siblings", threshold=[0.5, 1])] == [0, 0]
    assert len(workspace.ask("Ingrid Halvorsen", "siblings", top=1)) == 1


def test_an_answer_does_not_depend_on_the_other_queries(holding):
    workspace = holding(firm=FIRM, life=LIFE)
    one, other = Query("a", "Peter Lund", ("spouse",)), Query("b", "Norvale Chemicals")
    assert [a for a in workspace.ask_all([other, one]) if a.query == "a"] == workspace.ask_all([one]) != []


def test_an_edited_document_loses_its_old_facts(holding):
    assert objects(holding(a="Ada Roe was born in Leeds.").ask("Ada Roe", "place_of_birth")) == ["Leeds"]
    assert objects(holding(a="Ada Roe was born in York.").ask("Ada Roe", "place_of_birth")) == ["York"]


def test_decisions_hold_for_a_slot_and_its_inverse(holding):
    workspace = holding(firm=FIRM)
    Decisions(workspace.db).decide("Ingrid Halvorsen", SLOTS["per:organizations_founded"], "Norvale Chemicals", False)
    assert workspace.ask("Norvale Chemicals", "founded_by") == []
    Decisions(workspace.db).decide("norvale chemicals", SLOTS["org:founded_by"], "Ingrid Halvorsen", True)
    assert [a.confidence for a in workspace.ask("Ingrid Halvorsen", "organizations_founded")] == [1.0]


def test_merged_names_are_one_entity(holding):
    workspace = holding(a="Ada Roe was born in Leeds.", b="Ada Cole died in York.")
    Decisions(workspace.db).merge("Ada Roe", "Ada Cole")
    assert objects(workspace.ask("Ada Roe", "place_of_death")) == ["York"]


def test_a_decision_can_be_taken_back_after_a_merge(holding):
    decisions, slot = Decisions(holding(a="Ada Cole died in York.").db), SLOTS["per:place_of_death"]
    decisions.decide("Ada Cole", slot, "York", False)
    decisions.merge("Ada Roe", "Ada Cole")
    assert decisions.verdict("Ada Roe", slot, "York") is False
    decisions.decide("Ada Roe", slot, "York", None)
    assert decisions.verdict("Ada Cole", slot, "York") is None


def test_a_split_keeps_namesakes_apart_until_it_is_restored(holding):
    workspace = holding(a="Ada Roe married Ben Cole.", b="Ada Roe married Jon Dahl.")
    Decisions(workspace.db).split("Ada Roe", "Ada Roe (skier)", ["b"])
    assert objects(workspace.ask("Ada Roe", "spouse")) == ["Ben Cole"]
    assert objects(workspace.ask("Ada Roe", "spouse", doc="b")) == ["Jon Dahl"]
    assert objects(workspace.ask("Ada Roe (skier)", "spouse")) == ["Jon Dahl"]
    spouses = {(fact.subject, fact.object) for fact in workspace.extract(["spouse"])}
    assert spouses >= {("Ada Roe", "Ben Cole"), ("Ada Roe (skier)", "Jon Dahl")}
    assert Decisions(workspace.db).restore("Ada Roe (skier)")
    assert len(workspace.ask("Ada Roe", "spouse")) == 2


def test_an_accepted_value_wins_a_single_valued_slot(holding):
    workspace = holding(
        a="Ada Roe was born in Leeds.", b="In 1900 Ada Roe was born in Leeds.", c="Ada Roe was born in York."
    )
    Decisions(workspace.db).decide("Ada Roe", SLOTS["per:place_of_birth"], "York", True)
    assert objects(workspace.ask("Ada Roe", "place_of_birth")) == ["York"]


@pytest.mark.parametrize(
    ("slots", "options", "message"),
    [
        (["spuose"], {}, "Did you mean 'spouse'"),
        (["date_of_birth", "spouse"], {}, "cannot be asked of an answer"),
        (["spouse", "spouse", "spouse"], {}, "one or two"),
        (["spouse"], {"type": "org"}, "whose type is org"),
        (["spouse"], {"doc": "lost"}, "no document 'lost'"),
        (["spouse"], {"threshold": 50}, "from 0 to 1"),
        (["spouse"], {"method": "nais"}, "'naist'"),
        (["spouse"], {"top": 0}, "1 or more"),
    ],
)
def test_a_bad_question_is_explained(holding, slots, options, message):
    with pytest.raises(SeedsetError, match=message):
        holding(life=LIFE).ask("Ingrid Halvorsen", *slots, **options)


def test_an_unknown_name_is_reported(holding, caplog):
    assert holding(life=LIFE).ask('Zed "Quill" OR *') == []
    assert "No document names" in caplog.text


def test_a_repeated_question_needs_no_pytorch(holding):
    workspace = holding(life=LIFE)
    workspace.ask("Ingrid Halvorsen", "spouse")
    arguments = ["ask", "Ingrid Halvorsen", "spouse", "--json", "-w", str(workspace.path)]
    script = "import sys; sys.modules['torch'] = None; from seedset.cli import main; main()"
    printed = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, check=True).stdout
    assert json.loads(printed)["object"] == "Peter Lund"
