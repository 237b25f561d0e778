import pytest

from seedset.errors import SeedsetError
from seedset.facts.slots import RELATIONS, SLOTS, find_slots


def test_there_are_65_tac_slots_and_four_for_places():
    assert len(SLOTS) == 69
    assert sum(slot.level == "specific" for slot in SLOTS.values()) == 4
    assert {slot.relation.name for slot in SLOTS.values()} == set(RELATIONS)


def test_an_inverse_reads_the_same_relation_the_other_way():
    for slot in SLOTS.values():
        assert slot.subject in (slot.relation.objects if slot.reverse else slot.relation.subjects)
        for filler in slot.fillers if slot.inverse else ():
            back = SLOTS[f"{filler}:{slot.inverse}"]
            assert (back.relation, back.level) == (slot.relation, slot.level)
            assert slot.relation.symmetric or back.reverse != slot.reverse
            assert back.inverse == slot.short


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("per:spouse", ["per:spouse"]),
        ("Date of birth", ["per:date_of_birth"]),
        ("parents", ["per:parents", "org:parents"]),
        ("org:top_members/employees", ["org:top_members_employees"]),
        ("per:member_of", ["per:employee_or_member_of"]),
        ("founded", ["org:date_founded"]),
    ],
)
def test_slots_are_found_as_people_write_them(name, meant):
    assert [slot.name for slot in find_slots(name)] == meant


def test_an_unknown_slot_suggests_near_ones():
    with pytest.raises(SeedsetError, match="Did you mean 'spouse'"):
        find_slots("spouses")
