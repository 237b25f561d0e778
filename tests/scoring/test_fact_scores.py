import json

import pytest

from seedset.errors import SeedsetError
from seedset.scoring.facts import score_facts

RUN = [
    {"subject": "Ada Roe", "slot": "per:spouse", "object": "Ben Cole"},
    {"subject": "Ben Cole", "slot": "per:spouse", "object": "Ada Roe"},
    {"subject": "Ada Roe", "slot": "per:date_of_birth", "object": "May 4, 1921", "normalized": "1921-05-04"},
    {"subject": "Dorvex Inc.", "relation": "acquired", "object": "Quillon"},
    {"subject": "Quillon", "relation": "acquired", "object": "Dorvex"},
    {"subject": "Ada Roe", "slot": "per:title", "object": "chemist"},
]


def scores(folder, gold):
    (folder / "run.jsonl").write_text("\n".join(map(json.dumps, RUN)))
    (folder / "gold.csv").write_text(gold)
    return {s.slot: (s.right, s.given, s.gold) for s in score_facts(folder / "run.jsonl", folder / "gold.csv")}


def test_spelling_direction_and_dates(tmp_path):
    gold = (
        "subject,slot,object\nBen Cole,spouse,ada roe\nAda Roe,Date of birth,4 May 1921\n"
        "Dorvex,acquired,Quillon\nDorvex,acquired,Norvale\n"
    )
    expected = {"acquired": (1, 2, 2), "date_of_birth": (1, 1, 1), "spouse": (1, 1, 1), "all": (3, 4, 4)}
    assert scores(tmp_path, gold) == expected


def test_gold_without_slots_is_ambiguous_for_a_mixed_run(tmp_path):
    with pytest.raises(SeedsetError, match="Add a slot column"):
        scores(tmp_path, "subject,object\nDorvex,Quillon\n")
