"""What an export holds: the terms, facts and documents that pass its filters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from seedset.entities.spellings import key, stem
from seedset.errors import SeedsetError, log, unknown
from seedset.lists.members import Member
from seedset.results import Evidence
from seedset.searching import hits
from seedset.store import facts as stored
from seedset.store import lists as stored_lists
from seedset.store import sources
from seedset.store.database import Database
from seedset.store.sources import Source

if TYPE_CHECKING:
    from seedset.facts.slots import Slot

ACCEPTED, UNREVIEWED, REJECTED = STATUSES = ("accepted", "unreviewed", "rejected")
_STATUS_OF = {True: ACCEPTED, None: UNREVIEWED, False: REJECTED}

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
    """Naming only lists leaves out the facts, and naming only relations the lists. No document is read for facts."""

    def __init__(
        self,
        db: Database,
        *,
        lists: Names = (),
        relations: Names = (),
        folder: str | PathLike[str] | None = None,
        confidence: float | None = None,
        status: Names = (),
    ) -> None:
        self.db = db
        self._lists, self._relations = _names(lists), _names(relations)
        self._statuses = [name.lower() for name in _names(status)] or [ACCEPTED, UNREVIEWED]
        self._confidence = confidence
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
        """What `extract` has found so far, and the pairs of each relation's last `learn`."""
        from seedset.facts.finders import learned_slots, slots_named

        if self._lists and not self._relations:
            return []
        learned = learned_slots(self.db)
        slots = [slot for name in self._relations for slot in slots_named(name, learned)]
        rows: dict[tuple[str, str, str], FactRow] = {}
        extracted = self._extracted(learned)
        known = {
            (row.relation, key(row.subject), key(name)) for row in extracted for name in (row.object, row.normalized)
        }
        for row in (*self._pairs(slots or list(learned.values())), *self._rejected(slots)):
            rows.setdefault((row.relation, key(row.subject), key(row.object)), row)
        others = [row for names, row in rows.items() if names not in known]
        return [row for row in (*extracted, *others) if self._passes(row)]

    def documents(self) -> Iterator[Source]:
        """One of each set of copies, in order of name."""
        names = self._within or sources.first_names(self.db)
        for source in sorted(names.keys() & sources.distinct(self.db), key=names.__getitem__):
            yield replace(sources.get(self.db, source), doc=names[source])

    def _passes(self, row: TermRow | FactRow) -> bool:
        return row.status in self._statuses and (self._confidence is None or row.confidence >= self._confidence)

    def _terms_of(self, name: str) -> Iterator[TermRow]:
        found = {key(row["term"]): Member.from_dict(row) for row in stored_lists.results(self.db, name)}
        accepted, rejected = (stored_lists.decided(self.db, name, member=member) for member in (True, False))
        barred = set(map(key, rejected))
        rows = {key(term): TermRow(name, term, 1.0, ACCEPTED) for term in accepted}
        rows |= {key(term): TermRow(name, term, 0.0, REJECTED) for term in rejected}
        for same, member in found.items():
            row = rows.get(same) or TermRow(name, member.term, min(max(member.score, 0.0), 0.999), UNREVIEWED)
            aliases = tuple(alias for alias in member.aliases if key(alias) not in barred)
            rows[same] = replace(row, aliases=aliases, evidence=member.evidence, mentions=member.mentions)
        return iter(rows.values())

    def _cited(self, row: TermRow) -> TermRow:
        """Seeds have no evidence of their own, and that of other terms may lie outside the folder."""
        if row.evidence and not self._within:
            return row
        found = (hit for name in (row.term, *row.aliases) for hit in hits(self.db, [name], self._within))
        hit = next(found, None)
        return replace(row, evidence=hit.evidence if hit else (), mentions=hit.mentions if hit else ())

    def _extracted(self, learned: "dict[str, Slot]") -> list[FactRow]:
        done, total = sources.extraction_progress(self.db)
        if done < total and (done or self._relations):
            log.warning(
                f"`seedset extract` has read {done:,} of {total:,} documents. Run it to export all their facts."
            )
        if not done:
            return []
        from seedset.facts.decisions import Decisions
        from seedset.facts.extraction import extract
        from seedset.facts.slots import SLOTS

        decisions, slots = Decisions(self.db), {**SLOTS, **learned}
        rows = []
        for fact in extract(self.db, self._relations, read=False, only=self._within):
            verdicts = (
                decisions.verdict(fact.subject, slots[fact.slot], name) for name in (fact.object, fact.normalized)
            )
            status = _STATUS_OF[next((verdict for verdict in verdicts if verdict is not None), None)]
            said = fact.subject, fact.subject_type, fact.slot, fact.object, fact.normalized, fact.type
            rows.append(FactRow(*said, fact.confidence, status, fact.support, fact.rival, fact.evidence))
        return rows

    def _pairs(self, slots: "list[Slot]") -> Iterator[FactRow]:
        from seedset.facts.decisions import Decisions
        from seedset.facts.finders import ANY

        decisions = Decisions(self.db)
        docs = self._within and {name for source in self._within for name in sources.names(self.db, source)}
        for slot in slots:
            relation = stored.get_relation(self.db, slot.name)
            for pair in relation.results if relation else ():
                subject, object_ = (decisions.main_name(pair[role]) for role in ("subject", "object"))
                verdict = decisions.verdict(subject, slot, object_)
                evidence = tuple(Evidence(**span) for span in pair["evidence"] if not docs or span["doc"] in docs)
                if evidence:
                    said = subject, ANY, slot.name, pair["object"], object_, ANY
                    confidence = pair["confidence"] if verdict is None else float(verdict)
                    yield FactRow(*said, confidence, _STATUS_OF[verdict], pair["support"], False, evidence)

    def _rejected(self, slots: "list[Slot]") -> Iterator[FactRow]:
        """Nothing is kept of a rejected fact but the decision."""
        from seedset.facts.finders import ANY
        from seedset.facts.slots import SLOTS

        forward = {s.relation.name: s.name for s in SLOTS.values() if not s.reverse and s.level in (None, "specific")}
        wanted = {slot.relation.name for slot in slots}
        for subject, relation, object_, accepted in stored.decisions(self.db):
            if not accepted and not self._within and (not wanted or relation in wanted):
                yield FactRow(subject, ANY, forward.get(relation, relation), object_, object_, ANY, 0.0, REJECTED)


def _names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
