"""The built-in relations and the slots that ask for them, as `slots.toml` declares them."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seedset.errors import unknown

#: The types of things that have names. Every other type is a value, which TAC calls STRING.
ENTITY_TYPES = ("per", "org", "gpe")


@dataclass(frozen=True, slots=True)
class Relation:
    """What a validator scores: whether `statement` holds of a subject and an object of these types."""

    name: str
    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    statement: str
    symmetric: bool = False
    cues: tuple[str, ...] = ()  # how the words begin that text about it often has


@dataclass(frozen=True, slots=True)
class Slot:
    """A question about an entity of type `subject`, answered by mentions of the types in `fillers`."""

    name: str
    subject: str
    fillers: tuple[str, ...]
    relation: Relation
    #: The entity asked about is the relation's object, and the filler its subject.
    reverse: bool = False
    #: What the relation's place must be: "city", "province", "country", or the most "specific" one stated.
    level: str | None = None
    single: bool = False
    #: The slot, without its prefix, that leads back from a filler.
    inverse: str | None = None
    formerly: tuple[str, ...] = ()

    @property
    def short(self) -> str:
        """The name without its prefix."""
        return self.name.rpartition(":")[2]


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}


def _slot(name: str, relation: str, **fields: Any) -> Slot:
    read = RELATIONS[relation]
    fields.setdefault("fillers", read.subjects if fields.get("reverse") else read.objects)
    return Slot(name, name[:3], relation=read, **fields)


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
RELATIONS = {
    name: Relation(name, cues=tuple(_DATA["cues"][name].split()), **_tuples(fields))
    for name, fields in _DATA["relations"].items()
}
SLOTS = {name: _slot(name, **_tuples(fields)) for name, fields in _DATA["slots"].items()}


def relation_key(name: str) -> str:
    """`Side effect` and `side-effect` are `side_effect`."""
    return re.sub(r"[\s/_-]+", "_", name.strip().lower())


def find_slots(name: str) -> list[Slot]:
    """The slots that a name may mean: one if it has a prefix, else one for each type that has it, as `parents`."""
    key = relation_key(name)
    prefixed = ":" in key
    by_name: dict[str, list[Slot]] = {}
    for slot in SLOTS.values():
        for known in (slot.name, *slot.formerly):
            by_name.setdefault(known if prefixed else known[4:], []).append(slot)
    if key not in by_name:
        raise unknown("slot", name, {slot.name if prefixed else slot.short for slot in SLOTS.values()})
    return by_name[key]
