"""The facts that a workspace knows without reading any document."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from seedset.entities.names import name_key
from seedset.errors import log
from seedset.exports.contents import ACCEPTED, REJECTED, UNREVIEWED, FactRow
from seedset.facts.decisions import Decisions
from seedset.facts.extraction import extract
from seedset.facts.finders import ANY, learned_slots, slots_named
from seedset.facts.slots import SLOTS, Slot
from seedset.results import Evidence
from seedset.searching import sentences_with
from seedset.store import facts as stored
from seedset.store import sources
from seedset.store.database import Database

_STATUS_OF = {True: ACCEPTED, None: UNREVIEWED, False: REJECTED}

Within = Mapping[int, str] | None


def fact_rows(db: Database, relations: Sequence[str], within: Within) -> list[FactRow]:
    """What `extract` has found so far, then the other pairs of each last `learn`, then the other decided facts."""
    learned = learned_slots(db)
    slots = {**SLOTS, **learned}
    named = [slot for name in relations for slot in slots_named(name, learned)]
    rows = list(_extracted(db, relations, slots, within))
    known = {same for row in rows for same in _identities(row, slots[row.relation])}
    for row in (*_pairs(db, named or list(learned.values()), within), *_decided(db, named, slots, within)):
        if known.isdisjoint(same := _identities(row, slots[row.relation])):
            known |= same
            rows.append(row)
    return rows


def _identities(row: FactRow, slot: Slot) -> set[tuple[str, ...]]:
    """Equal for one fact, from whichever end it is told."""
    pairs = [[name_key(row.subject), name_key(name)] for name in (row.object, row.normalized)]
    pairs = [sorted(pair) if slot.relation.symmetric else pair[:: -1 if slot.reverse else 1] for pair in pairs]
    return {(slot.relation.name, *pair) for pair in pairs}


def _extracted(db: Database, relations: Sequence[str], slots: Mapping[str, Slot], within: Within) -> Iterator[FactRow]:
    done, total = sources.extraction_progress(db)
    if done < total and (done or relations):
        log.warning(f"`seedset extract` has read {done:,} of {total:,} documents. Run it to export all their facts.")
    decisions = Decisions(db)
    for fact in extract(db, relations, read=False, only=within) if done else ():
        verdicts = (decisions.verdict(fact.subject, slots[fact.slot], name) for name in (fact.object, fact.normalized))
        status = _STATUS_OF[next((verdict for verdict in verdicts if verdict is not None), None)]
        said = fact.subject, fact.subject_type, fact.slot, fact.object, fact.normalized, fact.type
        yield FactRow(*said, fact.confidence, status, fact.support, fact.rival, fact.evidence)


def _pairs(db: Database, slots: Sequence[Slot], within: Within) -> Iterator[FactRow]:
    decisions = Decisions(db)
    docs = within and {name for source in within for name in sources.names(db, source)}
    for slot in slots:
        relation = stored.get_relation(db, slot.name)
        for pair in relation.results if relation else ():
            subject, object_ = (decisions.main_name(pair[role]) for role in ("subject", "object"))
            verdict = decisions.verdict(subject, slot, object_)
            if evidence := tuple(Evidence(**span) for span in pair["evidence"] if not docs or span["doc"] in docs):
                said = subject, ANY, slot.name, pair["object"], object_, ANY
                confidence = pair["confidence"] if verdict is None else float(verdict)
                yield FactRow(*said, confidence, _STATUS_OF[verdict], pair["support"], False, evidence)


def _decided(db: Database, named: Sequence[Slot], slots: Mapping[str, Slot], within: Within) -> Iterator[FactRow]:
    """A decision keeps no evidence, so an accepted fact cites a sentence with both its names, if there is one."""
    plain = [slot for slot in slots.values() if not slot.reverse and slot.level in (None, "specific")]
    by_relation = {slot.relation.name: slot for slot in reversed(named or plain)}
    for subject, relation, object_, accepted in stored.decisions(db):
        if slot := by_relation.get(relation):
            evidence = tuple(islice(sentences_with(db, subject, object_, within), 1)) if accepted or within else ()
            subject, object_ = (object_, subject) if slot.reverse else (subject, object_)
            said = subject, ANY, slot.name, object_, object_, slot.fillers[0] if len(slot.fillers) == 1 else ANY
            if evidence or not within:
                yield FactRow(*said, float(accepted), _STATUS_OF[bool(accepted)], len(evidence), False, evidence)
