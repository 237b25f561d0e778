"""Scoring facts against a user's own gold pairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from seedset.entities.names import name_key
from seedset.facts.finders import relation_key
from seedset.facts.slots import SLOTS
from seedset.readers.files import Unreadable, read_jsonl
from seedset.readers.tables import read_table
from seedset.results import Results
from seedset.text.dates import normalize_date

Triple = tuple[str, str, frozenset[str]]  # the slot, and the keys of the subject and of the object's spellings


@dataclass(frozen=True, slots=True)
class FactScore:
    slot: str
    right: int
    given: int
    gold: int
    precision: float
    recall: float
    f1: float

    def cells(self) -> dict[str, str]:
        counts = {"slot": self.slot, "right": str(self.right), "given": str(self.given), "gold": str(self.gold)}
        return counts | {"precision": f"{self.precision:.3f}", "recall": f"{self.recall:.3f}", "F1": f"{self.f1:.3f}"}


def score_facts(run: Path, gold: Path) -> Results[FactScore]:
    """Precision, recall and F1 of what `ask`, `learn` or `extract` printed with `--json`, by slot and in all.

    The gold table has `subject`, `object` and, unless the run has only one, `slot` or `relation`. Only its slots are
    scored. A symmetric fact counts once whichever way round it is, and a repeat is wrong.
    """
    found = list(_found(run))
    wanted: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    slots = {slot for slot, *_ in found}
    for row in read_table(gold, ["subject", "object"], optional=["slot", "relation"]):
        slot = _slot(row["slot"] or row["relation"])
        if not slot and len(slots) > 1:
            raise Unreadable(gold, "a row has no slot", f"Add a slot column, as the run has {len(slots)}.")
        slot = slot or min(slots, default="")
        wanted[slot].add(_pair(slot, row["subject"], row["object"]))
    if not wanted:
        raise Unreadable(gold, "no pairs", "Put one subject and object on each row.")
    scores = Results[FactScore]()
    for slot, pairs in sorted(wanted.items()):
        rows = [(subject, objects) for name, subject, objects in found if name == slot]
        given = [min(forms & pairs or forms) for s, objects in rows for forms in [{_pair(slot, s, o) for o in objects}]]
        scores.append(
            _score(slot, len(pairs.intersection(given)), len(set(given) if _symmetric(slot) else given), len(pairs))
        )
    totals = (sum(getattr(score, count) for score in scores) for count in ("right", "given", "gold"))
    scores.append(_score("all", *totals))
    return scores


def _found(run: Path) -> Iterator[Triple]:
    for number, row in read_jsonl(run):
        slot, subject, object_ = row.get("slot") or row.get("relation"), row.get("subject"), row.get("object")
        if not (isinstance(slot, str) and isinstance(subject, str) and isinstance(object_, str)):
            raise Unreadable(f"{run}, line {number}", "no fact", "Give what ask, learn or extract prints with --json.")
        yield _slot(slot), subject, frozenset({object_, str(row.get("normalized") or object_)})


def _slot(name: str) -> str:
    return relation_key(name).removeprefix("per:").removeprefix("org:").removeprefix("gpe:")


def _symmetric(slot: str) -> bool:
    return any(known.short == slot and known.relation.symmetric for known in SLOTS.values())


def _pair(slot: str, subject: str, object_: str) -> tuple[str, str]:
    dated = any(known.short == slot and known.fillers == ("date",) for known in SLOTS.values())
    pair = name_key(subject), normalize_date(object_) if dated else name_key(object_)
    return (min(pair), max(pair)) if _symmetric(slot) else pair


def _score(slot: str, right: int, given: int, gold: int) -> FactScore:
    return FactScore(slot, right, given, gold, right / max(given, 1), right / gold, 2 * right / (given + gold))
