"""People's decisions: facts that they accepted or rejected, and names that they merged or split."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from seedset.entities.names import name_key
from seedset.facts.knowledge.statements import Statement, Thing
from seedset.facts.slots import RELATIONS, Slot
from seedset.store import facts as stored
from seedset.store.database import Database
from seedset.text.dates import normalize_date


class Scope(NamedTuple):
    names: tuple[str, ...]
    only: tuple[str, ...] = ()  # documents
    without: tuple[str, ...] = ()


class Decisions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._load()

    def _load(self) -> None:
        self._merges, self._splits = stored.merges(self._db), stored.splits(self._db)
        self._names = {name_key(alias): name for alias, name in self._merges}
        self._renamed = {(name_key(name), doc): new_name for name, new_name, doc in self._splits}
        self._facts = {self._key(a, relation, b): bool(yes) for a, relation, b, yes in stored.decisions(self._db)}

    def verdict(self, subject: str, slot: Slot, object_: str) -> bool | None:
        """Whether an answer was accepted or rejected, if either."""
        first, second = (object_, subject) if slot.reverse else (subject, object_)
        return self._facts.get(self._key(first, slot.relation.name, second))

    def decide(self, subject: str, slot: Slot, object_: str, accepted: bool | None) -> None:
        """Accept or reject an answer, or with None take that back. It holds for the slot's inverse too."""
        if slot.reverse:
            subject, object_ = object_, subject
        key = self._key(subject, slot.relation.name, object_)
        with self._db.transaction():
            # Names may have been merged since an earlier decision, which is then of this same fact.
            earlier = [fact[:3] for fact in stored.decisions(self._db) if self._key(*fact[:3]) == key]
            stored.delete_decisions(self._db, earlier)
            if accepted is not None:
                stored.put_decision(self._db, key, subject, object_, accepted)
        self._load()

    def merge(self, name: str, *aliases: str) -> None:
        """Make the aliases, and whatever was merged with any of them, other names of `name`."""
        names = [other for one in (*aliases, name) for other in self.names(one)]
        stored.put_merges(self._db, name, {name_key(other): other for other in names})
        self._load()

    def split(self, name: str, new_name: str, docs: Iterable[str]) -> None:
        """In these documents, the name means another entity, which is called `new_name`."""
        stored.put_split(self._db, name_key(name), name, new_name, docs)
        self._load()

    def restore(self, name: str) -> bool:
        """Undo an alias's merge, all merges into a name, or the split that made it. False if there was none."""
        aliases = [alias for alias, main in self._merges if name_key(name) in (name_key(alias), name_key(main))]
        new_names = {new_name for _, new_name, _ in self._splits if name_key(new_name) == name_key(name)}
        stored.delete_names(self._db, aliases, new_names)
        self._load()
        return bool(aliases or new_names)

    def scope(self, name: str, doc: str | None) -> Scope:
        """Where to look for the entity that a name means, in a document or in general."""
        meant = name_key(self._renamed.get((name_key(name), doc or ""), name))
        if parts := [(old, place) for old, new_name, place in self._splits if name_key(new_name) == meant]:
            return Scope(tuple(self.names(parts[0][0])), only=tuple(place for _, place in parts))
        names = tuple(self.names(name))
        keys = set(map(name_key, names))
        return Scope(names, without=tuple(place for old, _, place in self._splits if name_key(old) in keys))

    def entity_name(self, thing: Thing) -> str:
        """What a source's entity is called in the whole workspace."""
        renamed = (self._renamed.get((name_key(name), thing.spot.doc)) for name in thing.names)
        return self.main_name(next(filter(None, renamed), thing.normalized))

    def names(self, name: str) -> list[str]:
        """The name and those merged with it."""
        return [name, *(alias for alias, main in self._merges if main == self.main_name(name) and alias != name)]

    def main_name(self, name: str) -> str:
        return self._names.get(name_key(name), name)

    def applied(self, statements: Iterable[Statement]) -> Iterator[Statement]:
        """The statements but those rejected, with the accepted ones certain and merged names added."""
        for statement in statements:
            if self._names or self._renamed:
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
                yield replace(statement, confidence=1.0, accepted=True) if True in verdicts else statement

    def _named(self, thing: Thing) -> Thing:
        return replace(
            thing, names=tuple(dict.fromkeys([*thing.names, *self.names(thing.name), self.entity_name(thing)]))
        )

    def _key(self, subject: str, relation: str, object_: str) -> tuple[str, str, str]:
        known = RELATIONS.get(relation)
        dated = known and known.objects == ("date",)
        keys = [
            name_key(self.main_name(subject)),
            normalize_date(object_) if dated else name_key(self.main_name(object_)),
        ]
        first, second = sorted(keys) if known and known.symmetric else keys
        return first, relation, second
