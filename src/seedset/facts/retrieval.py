"""Finding the windows that are likeliest to tell something about a name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from seedset.entities.names import core, occurrences, stated_aliases, surname, with_middle_names
from seedset.facts.decisions import Scope
from seedset.facts.encoder.windows import Window, windows_of
from seedset.facts.slots import Relation
from seedset.store import facts, sources
from seedset.store.database import Database
from seedset.store.sources import Source

_SOURCES_A_WINDOW = 2
_ALIAS_SOURCES = 8  # the best sources, which are searched for a name's aliases
_NEAR = 150
_STRETCH = 1100
#: Words that a relation's statement lacks, and that text about it often has.
_CUES = {
    "date_of_birth": "birth",
    "place_of_birth": "birth native",
    "date_of_death": "death killed",
    "place_of_death": "death killed",
    "parent": "father mother son daughter child",
    "spouse": "wife husband widow",
    "other_family": "uncle aunt cousin nephew niece grand",
    "employer": "joined professor director served",
    "school": "graduated degree attended educated",
    "residence": "moved settled home",
    "headquarters": "headquarters",
    "founder": "established",
    "date_founded": "established",
    "leader": "president chief chairman ceo",
    "parent_organization": "acquired owned division",
}


class Hits(NamedTuple):
    source: Source
    places: list[int]  # where it has the name, an alias or the surname
    full: int  # where it first has the name or an alias


class Retriever:
    """One command's searches. Cheap steps see every source with the name; the encoder sees only the windows chosen."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._source = cache(lambda source: sources.get(db, source))
        self.named = cache(lambda doc: sources.named(db, doc))
        self.windows = cache(windows_of)
        self._search = cache(self._hits)

    def aliases(self, scope: Scope, doc: str | None, limit: int) -> list[str]:
        """The names, and the others that the best sources give for them."""
        return self._search(scope, doc, limit)[0]

    def choose(
        self, scope: Scope, doc: str | None, relations: Sequence[Relation], limit: int
    ) -> tuple[list[Window], bool]:
        """At most about `limit` windows, and whether those are all that have the name."""
        cues = _cues(tuple(relations))
        scored = []
        for rank, (source, places, full) in enumerate(self._search(scope, doc, limit)[1]):
            about = 100 * (source.doc == doc) + 3 * (full < 60) + min(len(places), 10) / 10 - rank / 1000
            counts = Counter(place // _STRETCH for place in places)
            for place in places:
                near = {cue.lower() for cue in cues.findall(source.text, max(place - _NEAR, 0), place + _NEAR)}
                score = about + min(len(near), 3) + min(counts[place // _STRETCH], 3) / 3 + 2 * (place == full < 60)
                scored.append((-score, rank, place, full, source))
        chosen: dict[Window, None] = {}
        for *_, place, full, source in sorted(scored, key=lambda entry: entry[:3]):
            if len(chosen) >= limit:
                return list(chosen), False
            for at in (full, place):  # A surname means nothing without the window that has the full name.
                chosen.update((w, None) for w in self.windows(source) if w.start <= at < w.start + len(w.text))
        return list(chosen), True

    def _hits(self, scope: Scope, doc: str | None, limit: int) -> tuple[list[str], list[Hits]]:
        def named(docs: Iterable[str | None]) -> list[Source]:
            return [source for doc in docs if doc is not None and (source := self.named(doc))]

        def within_scope(more: Iterable[str], known: list[Source], most: int) -> list[Source]:
            barred = {source.fingerprint for source in named(scope.without)}
            return [s for s in self._having(() if scope.only else more, known, most) if s.fingerprint not in barred]

        names = scope.names
        found = within_scope(names, named([doc, *scope.only]), limit)
        stated = {alias for source in found[:_ALIAS_SOURCES] for alias in stated_aliases(names[0], source.text)}
        aliases = [*names, *sorted(stated - set(names))]
        found = within_scope(aliases[len(names) :], found, limit // 2)
        surnames = list(filter(None, map(surname, names)))
        hits = []
        for source in found:
            places = {start for alias in aliases for start, _ in occurrences(core(alias), source.text)}
            if places := places.union(*(with_middle_names(name, source.text) for name in names)):
                full = min(places)
                for last in surnames:
                    places.update(
                        at for at, _ in occurrences(last, source.text) if at > full and source.text[at].isupper()
                    )
                hits.append(Hits(source, sorted(places), full))
        return aliases, hits

    def _having(self, names: Iterable[str], known: list[Source], limit: int) -> list[Source]:
        found = {source.fingerprint: source for source in known}
        for name in names:
            ids, parts = sources.containing(self._db, core(name), _SOURCES_A_WINDOW * limit), core(name).split()
            if len(parts) > 1:
                ids += facts.near(self._db, (parts[0], parts[-1]), 3, limit // 4 + 1)
            for source in map(self._source, ids):
                found.setdefault(source.fingerprint, source)
        return list(found.values())


@cache
def _cues(relations: tuple[Relation, ...]) -> re.Pattern[str]:
    text = " ".join(f"{re.sub(r'{.*?}', '', r.statement)} {_CUES.get(r.name, '')}" for r in relations)
    stems = {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())} - {"was", "the", "for", "has", "with"}
    return re.compile(rf"\b(?:{'|'.join(sorted(stems)) or '(?!)'})", re.IGNORECASE)
