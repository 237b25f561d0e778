import pytest

from seedset import SeedsetError, Workspace
from seedset.store import sources

DRUGS = """
amlodipine amoxicillin artemisinin aspirin carbamazepine chloroquine ciprofloxacin codeine diclofenac doxycycline
erythromycin fentanyl heparin ibuprofen insulin isoniazid laudanum lisinopril mefloquine metformin morphine naloxone
naproxen oxycodone paracetamol penicillin quinine rifampicin salbutamol streptomycin warfarin
"""
SEEDS = ["aspirin", "quinine", "penicillin"]


def terms(results):
    return [row.term for row in results]


def share_of_drugs(results):
    return sum(term.lower() in DRUGS.split() for term in terms(results)) / len(results)


def test_seeds_grow_into_their_kind_with_exact_evidence(sample):
    found = sample.grow("drug", SEEDS, top=15)
    assert [row.rank for row in found] == list(range(1, 16))
    assert share_of_drugs(found) >= 0.85
    assert not set(SEEDS) & {term.lower() for term in terms(found)}
    for row in found:
        assert row.term == row.mentions[0].text and row.term in row.evidence[0].text
        assert row.patterns and all("@ENTITY" in pattern for pattern in row.patterns)
        for span in (*row.evidence, *row.mentions):
            assert sources.named(sample.db, span.doc).text[span.start : span.end] == span.text


def test_without_top_a_list_stops_where_it_runs_out(sample):
    found = sample.grow("drug", SEEDS)
    assert 15 <= len(found) <= 45
    assert share_of_drugs(found) >= 0.7


def test_one_seed_is_enough(sample):
    assert share_of_drugs(sample.grow("drug", "ibuprofen", top=8)) >= 0.75


def test_lists_grow_together(sample):
    found = sample.grow_all({"drug": SEEDS, "country": ["Peru", "Kenya"], "disease": ["malaria", "cholera"]}, top=8)
    assert [row.list for row in found] == ["country"] * 8 + ["disease"] * 8 + ["drug"] * 8
    assert share_of_drugs(found[16:]) >= 0.85
    assert share_of_drugs(found[:16]) == 0


def test_a_list_keeps_its_seeds_and_negatives(sample):
    first = sample.grow("drug", SEEDS, top=5)[0].term
    again = sample.grow("drug", negatives=[first], top=20)
    assert first not in terms(again)
    sample.close()
    with Workspace(sample.path) as reopened:
        assert reopened.members("drug") == again == reopened.grow("drug", top=20)
        reopened.grow("drug", [first], top=1)
        assert reopened.lists()[0].negatives == ()


def test_rename_and_delete(sample):
    found = sample.grow("drug", SEEDS, top=3)
    sample.grow("metal", ["copper"], top=3)
    with pytest.raises(SeedsetError, match="already a list 'metal'"):
        sample.rename_list("drug", "metal")
    sample.rename_list("drug", "medicine")
    sample.delete_list("metal")
    assert [summary.name for summary in sample.lists()] == ["medicine"]
    assert terms(sample.members("medicine")) == terms(found)
    with pytest.raises(SeedsetError, match="Did you mean 'medicine'"):
        sample.grow("medecine")


def test_the_order_and_case_of_seeds_change_nothing(sample):
    found = sample.grow("a", ["yellow fever", "malaria"], top=10)
    sample.delete_list("a")
    assert sample.grow("a", ["MALARIA", " Yellow  Fever"], top=10) == found


def test_a_missing_seed_is_reported_with_the_near_one(workspace_of, caplog):
    ws = workspace_of("\U0001f9ea Trial of zolpatide. Patients took tovarin or merafen.")
    assert "tovarin" in terms(ws.grow("drug", ["zolpatide", "tovarinn"], top=3))
    assert "'tovarinn' does not occur in the documents. Did you mean 'tovarin'?" in caplog.text
    found = {row.term: row for row in ws.grow("other", ["tovarin"], top=3)}
    assert (found["zolpatide"].mentions[0].start, found["zolpatide"].mentions[0].end) == (11, 20)
    with pytest.raises(SeedsetError, match="no seed to grow from"):
        ws.grow("none", ["qqq"])
    assert "none" not in [summary.name for summary in ws.lists()]


@pytest.mark.parametrize("seed", ["can cause", "Bernoulli numbers that", "often called", "WHO)"])
def test_a_seed_that_was_not_spotted_still_works(sample, seed):
    assert len(sample.grow("odd", [seed], top=3)) == 3


@pytest.mark.parametrize("seed", ['"', "a AND (", "*", "NEAR(x y)", "\0", "\ud800"])
def test_a_seed_is_never_search_syntax(sample, seed):
    with pytest.raises(SeedsetError, match="does not occur"):
        sample.grow("odd", [seed])


def test_spellings_of_one_thing_are_one_result(workspace_of):
    ws = workspace_of(
        "The Harbour Dredging Board (HDB) met. H.D.B. approved it. It adjourned.",
        "The River Pilots Council met. Supplier: Norvale\r\nChemicals shipped it.",
    )
    found = ws.grow("body", ["River Pilots Council"], top=20)
    (board,) = [row for row in found if {"HDB", "H.D.B.", "Harbour Dredging Board"} & {row.term, *row.aliases}]
    assert {board.term, *board.aliases} >= {"HDB", "H.D.B.", "Harbour Dredging Board"}
    assert "It" not in terms(found)
    assert "Norvale Chemicals" in terms(found)


def test_a_rejected_pattern_stops_supporting_terms(workspace_of):
    ws = workspace_of("We sell oak. We sell pine. We sell hats. They felled oak. They felled pine. They felled birch.")
    before = {row.term: row for row in ws.grow("wood", ["oak"], top=3)}
    assert "sell @ENTITY" in before["hats"].patterns or "we sell @ENTITY" in before["hats"].patterns
    ws.reject("wood", patterns=["sell @ENTITY"])
    after = {row.term: row for row in ws.grow("wood", top=3)}
    assert next(iter(after)) == "birch" and after["pine"].score < before["pine"].score
    assert not any("sell" in pattern for row in after.values() for pattern in row.patterns)


def test_a_closed_list_is_not_crowded_out_by_phrases_that_hold_a_seed(workspace_of, monkeypatch):
    monkeypatch.setattr("seedset.lists.grower.SHORTLIST", 10)
    phrases = " ".join(f"They made sodium {word}." for word in DRUGS.split())
    ws = workspace_of(phrases, "It holds sodium, tin and lead. It lacks lead, xenon and zinc.")
    assert {"tin", "lead"} <= set(terms(ws.grow("element", ["sodium"], top=4)))


def test_one_term_in_two_lists_is_shown(workspace_of, caplog):
    ws = workspace_of("It came in amber, red or green. It was made of amber, oak or steel.")
    ws.grow_all({"colour": ["amber", "red"], "material": ["amber", "oak"]}, top=2)
    assert "In both 'colour' and 'material': amber" in caplog.text
    assert ws.status().conflicts == {"amber": ["colour", "material"]}


def test_contradictions_and_bad_options_are_refused(sample):
    with pytest.raises(SeedsetError, match="both as in"):
        sample.grow("drug", ["aspirin"], negatives=["Aspirin"])
    with pytest.raises(SeedsetError, match="Did you mean 'gbn'"):
        sample.grow("drug", SEEDS, method="gnb")
    with pytest.raises(SeedsetError, match="from 1 to"):
        sample.grow("drug", SEEDS, top=0)


def test_results_show_as_a_table_with_text_escaped(workspace_of):
    found = workspace_of("We sell <b>oak</b>, pine and birch.").grow("wood", ["pine"], top=3)
    assert "<table" in found._repr_html_() and "&lt;b&gt;" in found._repr_html_() and "<b>" not in found._repr_html_()


def test_a_seed_does_not_hide_the_longer_members_that_end_in_it(workspace_of):
    ws = workspace_of(
        "She plays piano, electric guitar and violin. He plays guitar, violin and cello.",
        "The band needs a piano, an electric guitar and a cello. A guitar solo opens the concert.",
    )
    assert "electric guitar" in [member.term for member in ws.grow("instrument", ["guitar", "piano"], top=3)]
