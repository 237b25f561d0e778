"""Finders make claims about windows: one for all built-in relations, and one for each that a user has taught."""

from collections.abc import Callable, Mapping, Sequence
from importlib import metadata
from typing import Protocol

from seedset.errors import SeedsetError, unknown
from seedset.facts.encoder.reading import Known, Reading, encoder_id, read
from seedset.facts.encoder.windows import Window
from seedset.facts.records import Claim
from seedset.facts.slots import SLOTS, Relation, Slot, find_slots, relation_key
from seedset.facts.validators import Validator
from seedset.store import facts as stored
from seedset.store.database import Database

#: The type of a learned relation's arguments.
ANY = "any"
REVERSE = "reverse:"


class Finder(Protocol):
    threshold: float
    version: str  # changes whenever its claims may

    def read(self, windows: Sequence[Window], known: Known | None = None) -> list[Reading]: ...

    def validate(self, readings: Sequence[Reading]) -> list[list[Claim]]: ...


class BuiltIn:
    def __init__(self, db: Database, validator: Validator) -> None:
        self._db, self.threshold, self.validate = db, validator.threshold, validator.validate
        self.version = f"{metadata.version('seedset')} {encoder_id()}"

    def read(self, windows: Sequence[Window], known: Known | None = None) -> list[Reading]:
        return read(self._db, windows, known)


def load_finder(db: Database, name: str, validator: Callable[[], Validator]) -> Finder:
    """The finder of a learned relation, or for "" that of the built-in ones."""
    if not name:
        return BuiltIn(db, validator())
    from seedset.facts.relations.learned import LearnedRelation

    return LearnedRelation.load(db, name)


def finder_of(slot: Slot) -> str:
    return slot.relation.name if slot.subject == ANY else ""


def learned_slots(db: Database) -> dict[str, Slot]:
    """Two slots for each learned relation: `acquired`, and `reverse:acquired` to ask from its object."""
    slots = {}
    for name in stored.relation_names(db):
        cues = tuple(word[:5] for word in name.split("_") if len(word) > 3)
        relation = Relation(name, (ANY,), (ANY,), f"{{subject}} {name.replace('_', ' ')} {{object}}.", cues=cues)
        slots[name] = Slot(name, ANY, (ANY,), relation)
        slots[REVERSE + name] = Slot(REVERSE + name, ANY, (ANY,), relation, reverse=True)
    return slots


def slots_named(name: str, learned: Mapping[str, Slot]) -> list[Slot]:
    """The learned or built-in slots that a name may mean."""
    if slot := learned.get(relation_key(name)):
        return [slot]
    try:
        return find_slots(name)
    except SeedsetError:
        built_in = {slot.name if ":" in name else slot.short for slot in SLOTS.values()}
        raise unknown("slot or learned relation" if learned else "slot", name, {*built_in, *learned}) from None
