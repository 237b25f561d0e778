"""`accept`, `reject`, `merge` and `split`: people's decisions, which are kept by their text and outrank any model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from seedset.entities.names import name_key, occurrences
from seedset.entities.spellings import key, stem
from seedset.errors import SeedsetError, unknown
from seedset.facts.decisions import Decisions
from seedset.facts.finders import learned_slots, slots_named
from seedset.facts.slots import SLOTS, Slot
from seedset.readers.seeds import Terms, tidy
from seedset.results import Results, one_line
from seedset.searching import document, hits
from seedset.store import facts, lists
from seedset.store.database import Database


@dataclass(frozen=True)
class Decision:
    """One row of `decisions`. `name`, `value` and `of` are the arguments of the verb that made it."""

    kind: Literal["term", "pattern", "fact", "merge", "split"]
    verdict: Literal["accepted", "rejected", "merged", "split"]
    name: str  # a list, a slot, or the name that was merged into or split
    value: str  # a term, a pattern, an answer, an alias, or a namesake's new name
    of: str | None = None  # a fact's subject
    docs: tuple[str, ...] = ()  # a namesake's documents

    def cells(self) -> dict[str, str]:
        about = f"{self.of}: {self.name}" if self.of else self.name
        value = f"{self.value} (in {', '.join(self.docs)})" if self.docs else self.value
        return {"kind": self.kind, "about": about, "decision": self.verdict, "value": value}


def decide(
    db: Database, name: str, terms: Terms, accepted: bool | None, *, of: str | None = None, patterns: Terms = ()
) -> None:
    """Accept or reject terms of a list or, with `of`, a slot's answers. None takes decisions back. All or nothing."""
    terms, patterns = tidy(terms), tidy(patterns)
    if not terms and not patterns:
        raise SeedsetError(f"Nothing is named after {name!r}. Give the terms or answers that you have decided on.")
    if of is not None and patterns:
        raise SeedsetError("Patterns belong to lists, and --of to facts. Leave one out.")
    with db.transaction():
        if of is not None:
            _decide_facts(db, _one(of), _slot(db, name), terms, accepted)
            return
        if name not in lists.names(db):
            raise SeedsetError(f"{unknown('list', name, lists.names(db))} For a fact, give its subject with --of.")
        _decide_terms(db, name, terms, accepted)
        for pattern in patterns:
            _decide_pattern(db, name, pattern, accepted)


def merge(db: Database, name: str, aliases: Terms) -> None:
    """Make the aliases other names of `name`, in lists and in facts."""
    name = _one(name)
    if not (aliases := [alias for alias in tidy(aliases) if alias != name]):
        raise SeedsetError(f"There is nothing to merge with {name!r}. Give the name to keep, and then its other names.")
    with db.transaction():
        for one in (name, *aliases):
            _spelled(db, one)
        Decisions(db).merge(name, *aliases)


def split(db: Database, name: str, new_name: str, docs: Sequence[str]) -> None:
    """Say that in these documents the name means another entity, to be called `new_name`."""
    name, new_name = _one(name), _one(new_name)
    if name_key(name) == name_key(new_name):
        raise SeedsetError(f"{new_name!r} is the same name as {name!r}. Tell them apart, as in '{name} (Boston)'.")
    if not docs:
        raise SeedsetError(f"No document is named. Give those in which {name!r} is {new_name!r}.")
    with db.transaction():
        name = Decisions(db).scope(name, None).names[0]  # It may be the new name of an earlier split.
        for doc in docs:
            text = document(db, doc).text
            if not any(occurrences(word, text) for word in name.split()):
                raise SeedsetError(f"{name!r} does not occur in {doc!r}. Give the documents about the namesake.")
        Decisions(db).split(name, new_name, docs)


def restore(db: Database, name: str) -> None:
    """Undo the merge of an alias, all merges into a name, or the split that made a name."""
    with db.transaction():
        if not Decisions(db).restore(_one(name)):
            raise unknown("merged or split name", name, [row.value for row in _name_decisions(db)])


def decisions(db: Database) -> Results[Decision]:
    """All that people have decided, seeds included."""
    rows: Results[Decision] = Results()
    for name in lists.names(db):
        rows += [Decision("term", "accepted", name, term) for term in lists.decided(db, name, member=True)]
        rows += [Decision("term", "rejected", name, term) for term in lists.decided(db, name, member=False)]
        rows += [Decision("pattern", "rejected", name, pattern) for pattern in lists.banned_patterns(db, name)]
    slots = sorted((*SLOTS.values(), *learned_slots(db).values()), key=lambda s: s.level in (None, "specific"))
    plainest = {slot.relation.name: slot.name for slot in slots if not slot.reverse}
    for subject, relation, object_, accepted in facts.decisions(db):
        verdict: Literal["accepted", "rejected"] = "accepted" if accepted else "rejected"
        rows.append(Decision("fact", verdict, plainest.get(relation, relation), object_, subject))
    rows += _name_decisions(db)
    return rows


def _name_decisions(db: Database) -> list[Decision]:
    namesakes = defaultdict(list)
    for name, new_name, doc in facts.splits(db):
        namesakes[name, new_name].append(doc)
    merges = [Decision("merge", "merged", name, alias) for alias, name in facts.merges(db) if alias != name]
    return merges + [Decision("split", "split", *names, docs=tuple(docs)) for names, docs in namesakes.items()]


def _decide_terms(db: Database, name: str, terms: Sequence[str], accepted: bool | None) -> None:
    decided = [term for member in (True, False) for term in lists.decided(db, name, member=member)]
    earlier = defaultdict(list)
    for term in decided:
        earlier[stem(term)].append(term)
    results = lists.results(db, name)
    suggested = {row["term"] for row in results}
    for term in terms:
        same = earlier[stem(term)]
        if accepted is None and not same:
            raise unknown(f"decision in {name!r} about", term, decided)
        for other in same:
            lists.forget(db, name, key(other))
        if accepted is not None:
            spelled = same[0] if same else term if term in suggested else _spelled(db, term)
            lists.decide(db, name, key(spelled), spelled, member=accepted)
            same.append(spelled)
    if not lists.decided(db, name, member=True):
        raise SeedsetError(f"That would leave {name!r} with no member. Accept another term first, or delete the list.")
    answered = set(map(stem, terms))
    left = (row for row in results if stem(row["term"]) not in answered)
    lists.put_results(db, name, [row | {"rank": rank} for rank, row in enumerate(left, 1)])


def _decide_pattern(db: Database, name: str, pattern: str, accepted: bool | None) -> None:
    from seedset.readers.graphs import SLOT

    if SLOT not in pattern or pattern == SLOT:
        raise SeedsetError(f"{pattern!r} is no pattern. Give words around the term's place, as in 'such as {SLOT}'.")
    pattern = SLOT.join(side.lower() for side in pattern.split(SLOT))
    if accepted is False:
        lists.ban_pattern(db, name, pattern)
    elif pattern in (banned := lists.banned_patterns(db, name)):
        lists.unban_pattern(db, name, pattern)
    else:
        raise unknown("rejected pattern", pattern, banned)


def _decide_facts(db: Database, subject: str, slot: Slot, objects: Sequence[str], accepted: bool | None) -> None:
    made = Decisions(db)
    if accepted is not None:
        for name in (subject, *(() if slot.fillers == ("date",) else objects)):
            _spelled(db, name)
    for object_ in objects:
        if accepted is None and made.verdict(subject, slot, object_) is None:
            raise SeedsetError(
                f"Nothing is decided about {subject!r}, {slot.short}, {object_!r}. `seedset decisions` shows what is."
            )
        made.decide(subject, slot, object_, accepted)


def _slot(db: Database, name: str) -> Slot:
    slots = slots_named(name, learned_slots(db))
    if len({(slot.relation.name, slot.reverse) for slot in slots}) > 1:
        raise SeedsetError(f"{name!r} means several things. Give {' or '.join(slot.name for slot in slots)}.")
    return slots[0]


def _one(name: str) -> str:
    if not (tidied := tidy(name)):
        raise SeedsetError("A name is empty. Give it as the documents spell it.")
    return tidied[0]


def _spelled(db: Database, term: str) -> str:
    """The term as the documents spell it. A decision about a misspelled one would have no effect, unnoticed."""
    if found := list(islice(hits(db, [term]), 5)):
        as_typed = any(term in one_line(sentence.text) for hit in found for sentence in hit.evidence)
        return term if as_typed else one_line(found[0].mentions[0].text)
    if any(term == row.value for row in _name_decisions(db)):
        return term
    from seedset.lists.indexing import load_index

    index = load_index(db)  # It knows plurals, and spellings with other punctuation.
    if (row := index.find(term)) is None:
        raise SeedsetError(f"{term!r} does not occur in the documents, so nothing was saved. Check its spelling.")
    return index.names[row]
