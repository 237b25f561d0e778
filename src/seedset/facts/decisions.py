"""People's decisions: facts that they accepted or rejected, and names that they merged. These outrank any model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from seedset.entities.names import name_key
from seedset.facts.slots import RELATIONS, Slot
from seedset.facts.statements import Statement, Thing
from seedset.store import facts as stored
from seedset.store.database import Database
from seedset.text.dates import normalize_date


class Decisions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._merges = stored.merges(db)
        self._names = {name_key(alias): name for alias, name in self._merges}
        self._facts = {self._key(*fact): bool(accepted) for *fact, accepted in stored.decisions(db)}

    def decide(self, subject: str, slot: Slot, object_: str, accepted: bool | None) -> None:
        """Accept or reject an answer, or with None take that back. It holds for the slot's inverse too."""
        if slot.reverse:
            subject, object_ = object_, subject
        key = self._key(subject, slot.relation.name, object_)
        stored.put_decision(self._db, key, subject, object_, accepted)

    def merge(self, name: str, *aliases: str) -> None:
        """Make the aliases, and whatever was merged with any of them, other names of `name`."""
        names = [other for one in (*aliases, name) for other in self.names(one)]
        stored.put_merges(self._db, name, {name_key(other): other for other in names})

    def names(self, name: str) -> list[str]:
        """The name and those merged with it."""
        return [name, *(alias for alias, main in self._merges if main == self.main_name(name) and alias != name)]

    def main_name(self, name: str) -> str:
        return self._names.get(name_key(name), name)

    def applied(self, statements: Iterable[Statement]) -> Iterator[Statement]:
        """The statements but those rejected, with the accepted ones certain and merged names added."""
        for statement in statements:
            if self._names:
                statement = replace(
                    statement, subject=self._named(statement.subject), object=self._named(statement.object)
                )
            verdicts = {
                self._facts.get(self._key(subject, statement.relation, object_))
                for subject in statement.subject.names
                for object_ in statement.object.names
                if self._facts
            }
            if False not in verdicts:
                yield replace(statement, confidence=1.0) if True in verdicts else statement

    def _named(self, thing: Thing) -> Thing:
        return replace(thing, names=tuple(dict.fromkeys([*thing.names, *self.names(thing.name)])))

    def _key(self, subject: str, relation: str, object_: str) -> tuple[str, str, str]:
        known = RELATIONS.get(relation)
        dated = known and known.objects == ("date",)
        keys = [
            name_key(self.main_name(subject)),
            normalize_date(object_) if dated else name_key(self.main_name(object_)),
        ]
        first, second = sorted(keys) if known and known.symmetric else keys
        return first, relation, second
