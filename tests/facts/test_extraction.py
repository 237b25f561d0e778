"""`extract`, on model-written text."""

import logging

import pytest

from seedset.facts import sweeping
from seedset.facts.encoder.reader import Reader

TEXTS = {
    "a": "Ada King Roe was born in Leeds. She married Ben Cole in 1950.",
    "b": "Ada Roe was born in Leeds. She studied at Durham University.",
    "c": "Norvale Chemicals was founded by Ben Cole in 1961.",
}


def triples(facts):
    return {(fact.subject, fact.slot, fact.object) for fact in facts}


def test_entities_are_merged_and_copies_count_once(holding):
    facts = holding(**TEXTS, copy=TEXTS["b"].replace(" ", "  ")).extract()
    assert triples(facts) >= {
        ("Ada King Roe", "per:schools_attended", "Durham University"),
        ("Norvale Chemicals", "org:founded_by", "Ben Cole"),
    }
    assert [fact.support for fact in facts if fact.slot == "per:place_of_birth"] == [2]
    assert [fact.slot for fact in facts].count("per:spouse") == 1


def test_it_finds_what_ask_finds(holding):
    workspace = holding(**TEXTS)
    (fact,), (answer,) = (
        workspace.extract(["organizations_founded"]),
        workspace.ask("Ben Cole", "organizations_founded"),
    )
    assert (fact.object, fact.confidence, fact.evidence) == (answer.object, answer.confidence, answer.evidence)


def test_only_new_and_edited_documents_are_read_again(holding, caplog):
    holding(**TEXTS).extract()
    with caplog.at_level(logging.INFO, "seedset"):
        facts = holding(c="Norvale Chemicals was founded by Eva Lind.").extract(["founded_by"])
    assert "Reading 1 document " in caplog.text
    assert triples(facts) == {("Norvale Chemicals", "org:founded_by", "Eva Lind")}


def test_an_interrupted_run_keeps_its_shards_and_resumes(holding, monkeypatch):
    workspace, shards, real = holding(**TEXTS), [], sweeping.statements_in

    def interrupted(*arguments):
        shards.append(arguments[-1])
        if len(shards) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(sweeping, "SHARD_CHARACTERS", 1)
    monkeypatch.setattr(sweeping, "statements_in", interrupted)
    with pytest.raises(KeyboardInterrupt):
        workspace.extract()
    so_far = workspace.extract(read=False)
    assert 0 < len(so_far) < len(workspace.extract())
    assert len(shards) == len(TEXTS) + 1


def test_workers_find_what_one_process_finds(workspace_of, monkeypatch):
    monkeypatch.setattr(sweeping, "SHARD_CHARACTERS", 1)
    found = []
    for workers in (1, 2):
        workspace = workspace_of(*TEXTS.values())
        workspace.learn("started", [("Ben Cole", "Norvale Chemicals")])
        found.append(workspace.extract(threshold=0.2, workers=workers))
    assert found[0] == found[1] and {"started", "org:founded_by"} <= {fact.slot for fact in found[0]}


def test_no_passage_is_read_twice(workspace_of, monkeypatch):
    workspace, texts, encode = workspace_of(*TEXTS.values()), [], Reader.encode
    monkeypatch.setattr(Reader, "encode", lambda self, text, *rest: texts.append(text) or encode(self, text, *rest))
    workspace.learn("started", [("Ben Cole", "Norvale Chemicals")])
    workspace.add([new := "Eva Lind founded Tessel Instruments."])
    assert "Eva Lind" in {fact.subject for fact in workspace.extract()}
    assert [texts.count(text) for text in (TEXTS["a"], TEXTS["b"], new)] == [1, 1, 1]


def test_text_with_no_facts_or_only_numbers_is_read(holding):
    assert holding(a="...", b=" ".join(map(str, range(1500, 2300))), c="字" * 3000, d="\u200b").extract() == []


def test_a_fact_carries_its_subjects_other_names(workspace_of):
    ws = workspace_of("The Harbour Dredging Board (HDB) was founded in 1921. HDB is based in Bergen.")
    (fact,) = ws.extract("date_founded")
    assert "HDB" in fact.aliases and fact.subject.endswith("Harbour Dredging Board")
