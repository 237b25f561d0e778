"""What an export holds: the terms, facts and documents that pass its filters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from seedset.entities.spellings import key, stem
from seedset.errors import SeedsetError, unknown
from seedset.lists.members import Member
from seedset.results import Evidence
from seedset.searching import hits
from seedset.store import lists as stored_lists
from seedset.store import sources
from seedset.store.database import Database

ACCEPTED, UNREVIEWED, REJECTED = STATUSES = ("accepted", "unreviewed", "rejected")

Names = Iterable[str] | str


@dataclass(frozen=True)
class TermRow:
    list: str
    term: str
    confidence: float  # `grow`'s score, kept below 1; 1 for a seed or an accepted term, and 0 for a rejected one
    status: str
    aliases: tuple[str, ...] = ()
    also_in: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # sentences
    mentions: tuple[Evidence, ...] = ()  # the term's own span in each of them


@dataclass(frozen=True)
class FactRow:
    subject: str
    subject_type: str
    relation: str
    object: str
    normalized: str
    type: str
    confidence: float
    status: str
    sources: int = 0
    rival: bool = False
    evidence: tuple[Evidence, ...] = ()


class Contents:
    """Naming only lists leaves out the facts, and naming only relations the lists. No document is read for facts.

    With `cite` off, no evidence is looked up for the terms that lack it.
    """

    def __init__(
        self,
        db: Database,
        *,
        lists: Names = (),
        relations: Names = (),
        folder: str | PathLike[str] | None = None,
        confidence: float | None = None,
        status: Names = (),
        cite: bool = True,
    ) -> None:
        self.db = db
        self._lists, self._relations = _names(lists), _names(relations)
        self._statuses = [name.lower() for name in _names(status)] or [ACCEPTED, UNREVIEWED]
        self._confidence, self._cite = confidence, cite
        self._within = sources.in_folder(db, Path(folder)) if folder else None
        for name in self._lists:
            stored_lists.require(db, name)
        for name in self._statuses:
            if name not in STATUSES:
                raise unknown("review status", name, STATUSES)
        if confidence is not None and not 0 <= confidence <= 1:
            raise SeedsetError(f"The confidence {confidence} is not between 0 and 1. For 80%, give 0.8.")

    @cached_property
    def terms(self) -> list[TermRow]:
        """By list: its seeds and accepted terms, then what its last `grow` found."""
        names = self._lists or ([] if self._relations else stored_lists.names(self.db))
        every = [row for name in stored_lists.names(self.db) for row in self._terms_of(name)]
        homes: dict[str, set[str]] = {}
        for row in every:
            homes.setdefault(stem(row.term), set()).update([row.list] * (row.status != REJECTED))
        cited = (self._cited(row) for row in every if row.list in names and self._passes(row))
        return [
            replace(row, also_in=tuple(sorted(homes[stem(row.term)] - {row.list})))
            for row in cited
            if row.evidence or not self._within
        ]

    @cached_property
    def facts(self) -> list[FactRow]:
        from seedset.exports.facts import fact_rows

        if self._lists and not self._relations:
            return []
        return [row for row in fact_rows(self.db, self._relations, self._within) if self._passes(row)]

    def documents(self) -> dict[int, str]:
        """One source of each set of copies, with its name and in the order of those."""
        names = self._within or sources.first_names(self.db)
        kept = sorted(names.keys() & sources.distinct(self.db), key=names.__getitem__)
        return {source: names[source] for source in kept}

    def _passes(self, row: TermRow | FactRow) -> bool:
        return row.status in self._statuses and (self._confidence is None or row.confidence >= self._confidence)

    def _terms_of(self, name: str) -> Iterator[TermRow]:
        found = {key(row["term"]): Member.from_dict(row) for row in stored_lists.results(self.db, name)}
        accepted, rejected = (stored_lists.decided(self.db, name, member=member) for member in (True, False))
        barred = set(map(key, rejected))
        rows = {key(term): TermRow(name, term, 1.0, ACCEPTED) for term in accepted}
        rows |= {key(term): TermRow(name, term, 0.0, REJECTED) for term in rejected}
        for same, member in found.items():
            row = rows.get(same) or TermRow(name, member.term, min(member.score, 0.999), UNREVIEWED)
            aliases = tuple(alias for alias in member.aliases if key(alias) not in barred)
            rows[same] = replace(row, aliases=aliases, evidence=member.evidence, mentions=member.mentions)
        return iter(rows.values())

    def _cited(self, row: TermRow) -> TermRow:
        """Seeds have no evidence of their own, and that of other terms may lie outside the folder."""
        if (row.evidence or not self._cite) and not self._within:
            return row
        found = (hit for name in (row.term, *row.aliases) for hit in hits(self.db, [name], self._within))
        hit = next(found, None)
        return replace(row, evidence=hit.evidence if hit else (), mentions=hit.mentions if hit else ())


def _names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
