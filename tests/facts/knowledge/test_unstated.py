"""What a text denies, doubts or cannot mean is no fact, and what it states beside that still is."""

import json

import pytest

from seedset import Workspace

#: A text, a question to it, and all of its answers.
CASES = [
    ("Dorvex denied that it had acquired Quillon.", "Dorvex", "org:subsidiaries", []),
    ("Ada Roe was not born in Leeds.", "Ada Roe", "place_of_birth", []),
    ("Ada Roe wasn’t born in Leeds, England.", "Ada Roe", "country_of_birth", []),
    ("Ada Roe was not, as is often said, born in Leeds.", "Ada Roe", "place_of_birth", []),
    ("It is not true that Ada Roe, 45, was born in Leeds.", "Ada Roe", "place_of_birth", []),
    ("Neither Ada Roe nor Ben Cole was born in Leeds.", "Ada Roe", "place_of_birth", []),
    ("Ada Roe was born in York, not in Leeds.", "Ada Roe", "place_of_birth", ["York"]),
    ("Ada Roe, who never married, was born in Leeds.", "Ada Roe", "place_of_birth", ["Leeds"]),
    ("Ada Roe never married and died in Leeds.", "Ada Roe", "place_of_death", ["Leeds"]),
    ("Ada Roe never married Ben Cole.", "Ada Roe", "spouse", []),
    ("Was Ada Roe born in Leeds?", "Ada Roe", "place_of_birth", []),
    ("Ada Roe did not visit her brother Ben Roe.", "Ada Roe", "siblings", ["Ben Roe"]),
    ("May Roe married Will Cole in May 1990.", "May Roe", "spouse", ["Will Cole"]),
    ("If Dorvex buys Quillon, prices will rise.", "Dorvex", "org:subsidiaries", []),
    ("Dorvex plans to acquire Quillon.", "Dorvex", "org:subsidiaries", []),
    ("Dorvex may have acquired Quillon.", "Dorvex", "org:subsidiaries", []),
    ("There are rumours that Dorvex has bought Quillon.", "Dorvex", "org:subsidiaries", []),
    ("The report that Dorvex acquired Quillon was false.", "Dorvex", "org:subsidiaries", []),
    ("Dorvex's takeover of Quillon fell through.", "Dorvex", "org:subsidiaries", []),
    ("Dorvex acquired Quillon, but will not close it.", "Dorvex", "org:subsidiaries", ["Quillon"]),
    ("Ben Cole said that if he ran Dorvex Inc., he would sell it.", "Dorvex", "top_members_employees", []),
    ("In May 2012, Dorvex Inc. reached a record share price and closed at above 700.", "Dorvex", "date_dissolved", []),
    ("In May 2012, Dorvex Inc. ran out of money and closed for good.", "Dorvex", "date_dissolved", ["May 2012"]),
    ("Ben Cole denies fraud.", "Ben Cole", "charges", ["fraud"]),
    ("Ben Cole pleaded not guilty to fraud.", "Ben Cole", "charges", ["fraud"]),
    ("Ben Cole was never charged with fraud.", "Ben Cole", "charges", []),
    ("Ada Roe is the daughter of Ada Roe.", "Ada Roe", "parents", []),
    ("filler " * 3000 + "Ada Roe was born on 3 May 1950.", "Ada Roe", "date_of_birth", ["3 May 1950"]),
    ("Dorvex acquired Norvale\r\nChemicals in 1990.", "Dorvex", "org:subsidiaries", ["Norvale Chemicals"]),
]


def workspace_of(folder, *texts):
    lines = (json.dumps({"id": f"d{number}", "text": text}) for number, text in enumerate(texts))
    (folder / "documents.jsonl").write_text("\n".join(lines))
    workspace = Workspace(folder / "test.seedset")
    workspace.add(folder / "documents.jsonl")
    return workspace


@pytest.mark.parametrize(("text", "name", "slot", "expected"), CASES, ids=[case[0][-60:] for case in CASES])
def test_only_what_is_stated_is_a_fact(tmp_path, text, name, slot, expected):
    with workspace_of(tmp_path, text) as workspace:
        assert [" ".join(answer.object.split()) for answer in workspace.ask(name, slot)] == expected


def test_nobody_is_born_after_dying(tmp_path):
    with workspace_of(tmp_path, "Ada Roe was born in 1950. She died in 1900.") as workspace:
        slots = {answer.slot for answer in workspace.ask("Ada Roe")}
    assert not slots >= {"per:date_of_birth", "per:date_of_death"}


def test_evidence_is_the_sentence_of_the_second_mention_in_code_points(tmp_path):
    text = "\U0001f9ea Dorvex rose. Later Dorvex bought Quillon."
    with workspace_of(tmp_path, text) as workspace:
        (answer,) = workspace.ask("Dorvex", "org:subsidiaries")
    assert answer.evidence[0].text == text[answer.evidence[0].start : answer.evidence[0].end] == text[15:]
    assert (answer.filler.start, answer.filler.end) == (35, 42)


def test_namesakes_are_told_apart_by_document_or_shown_as_rivals(tmp_path):
    texts = "Harbor Mutual is based in Boston.", "Harbor Mutual is headquartered in Seattle."
    with workspace_of(tmp_path, *texts) as workspace:
        assert [a.object for a in workspace.ask("Harbor Mutual", "place_of_headquarters", doc="d1")] == ["Seattle"]
        both = workspace.ask("Harbor Mutual", "place_of_headquarters")
    assert {(a.object, a.evidence[0].doc) for a in both} == {("Boston", "d0"), ("Seattle", "d1")}
    assert [a.rival for a in both] == [False, True]


def test_copies_of_an_article_are_one_source(tmp_path):
    with workspace_of(tmp_path, *["Ada Roe was born in Leeds."] * 20) as workspace:
        assert [(a.object, a.support) for a in workspace.ask("Ada Roe", "place_of_birth")] == [("Leeds", 1)]


def test_an_acronym_names_the_same_entity(tmp_path):
    text = "The Harbour Dredging Board (HDB) met. H.D.B. was founded in 1902. It is based in Hull."
    with workspace_of(tmp_path, text) as workspace:
        for name in ("Harbour Dredging Board", "HDB"):
            assert [a.object for a in workspace.ask(name, "date_founded")] == ["1902"]
            assert [a.object for a in workspace.ask(name, "city_of_headquarters")] == ["Hull"]
