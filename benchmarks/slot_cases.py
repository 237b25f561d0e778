"""Slot filling cases: documents, queries and their gold answers, and the micro-averaged scores of a run on them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from seedset import Workspace
from seedset.entities.spellings import fold
from seedset.facts.asking import load_queries
from seedset.facts.records import Query
from seedset.facts.slots import SLOTS
from seedset.readers.files import read_jsonl

#: The slots whose relations Re-DocRED labels.
LABELLED = [
    *("per:date_of_birth", "per:date_of_death", "per:place_of_birth", "per:place_of_death", "per:spouse"),
    *("per:children", "per:parents", "per:siblings", "per:schools_attended", "per:employee_or_member_of"),
    *("org:date_founded", "org:date_dissolved", "org:founded_by", "org:place_of_headquarters"),
    *("org:parents", "org:subsidiaries"),
]


@dataclass(frozen=True)
class Case:
    documents: dict[str, str]
    queries: list[Query]
    #: By query id: {"forms": its spellings, "next": the second hop's answers} for each answer.
    gold: dict[str, list[dict]]

    def workspace(self, folder: Path) -> Workspace:
        path = folder / "documents.jsonl"
        lines = (json.dumps({"id": doc, "text": text}) for doc, text in self.documents.items())
        path.write_text("\n".join(lines), encoding="utf-8")
        workspace = Workspace(folder / "case.seedset")
        workspace.add(path)
        return workspace


class Score(NamedTuple):
    right: int
    given: int
    gold: int

    @property
    def figures(self) -> tuple[float, float, float]:
        """Precision, recall and F1."""
        return (
            self.right / max(self.given, 1),
            self.right / max(self.gold, 1),
            2 * self.right / max(self.given + self.gold, 1),
        )


def read_case(folder: Path) -> Case:
    documents = {record["id"]: record["text"] for _, record in read_jsonl(folder / "docs.jsonl.xz")}
    gold = {record["query"]: record["answers"] for _, record in read_jsonl(folder / "gold.jsonl")}
    return Case(documents, load_queries(folder / "queries.jsonl"), gold)


def held_back_case(data: Path) -> Case:
    """One-hop queries about every person and organisation in the Re-DocRED documents that no model trains on."""
    from training.corpora import read_corpora

    case = Case({}, [], {})
    for number, example in enumerate(e for e in read_corpora(data)["redocred"] if e.held_back):
        doc = f"d{number}"
        case.documents[doc] = _detokenized(example.text)
        forms, types = defaultdict(list), {}
        for name in example.names:
            forms[name.entity].append(_detokenized(example.text[name.start : name.end]))
            types.setdefault(name.entity, name.type)
        in_a_fact = {entity for fact in example.facts for entity in fact[:2]}
        for entity, slot in ((entity, SLOTS[name]) for entity in sorted(in_a_fact) for name in LABELLED):
            if types[entity] == slot.subject:
                pairs = [
                    fact[1::-1] if slot.reverse else fact[:2] for fact in example.facts if fact[2] == slot.relation.name
                ]
                query = Query(f"q{len(case.queries)}", max(forms[entity], key=len), (slot.name,), slot.subject, doc)
                case.queries.append(query)
                case.gold[query.id] = [
                    {"forms": forms[b]} for a, b in sorted(pairs) if a == entity and types[b] in slot.fillers
                ]
    return case


def _detokenized(text: str) -> str:
    return re.sub(r" (?=[,.;:)]|'s\b)|(?<=\() ", "", text).replace(" - ", "-")


def score(case: Case, answers: Iterable[dict]) -> tuple[Score, Score, Score]:
    """Hop 0, hop 1 and both, for rows like those of `ask --json`.

    Only the query's own document is labelled, so only answers that cite it count. A repeated answer is wrong, and so
    is one under a wrong parent. A two-hop query counts for its second hop only.
    """
    by_query = defaultdict(list)
    for answer in answers:
        by_query[answer["query"]].append(answer)
    right, given, gold = Counter(), Counter(), Counter()
    for query in case.queries:
        last, expected = len(query.slots) - 1, case.gold[query.id]
        gold[last] += sum(len(entry["next"]) for entry in expected) if last else len(expected)
        parents, used = {}, set()
        for answer in by_query[query.id]:
            if any(span["doc"] == query.doc for span in answer["evidence"]):
                choices = parents.get(answer["subject"], {}).get("next", []) if answer["hop"] else expected
                entry = next((e for e in choices if id(e) not in used and _names(answer, e["forms"])), None)
                if entry:
                    used.add(id(entry))
                    if not answer["hop"]:
                        parents[answer["object"]] = entry
                given[last] += answer["hop"] == last
                right[last] += answer["hop"] == last and entry is not None
    first, second = (Score(right[hop], given[hop], gold[hop]) for hop in (0, 1))
    return first, second, Score(right.total(), given.total(), gold.total())


def _names(answer: dict, forms: list[str]) -> bool:
    spellings = [answer["object"], answer["object"].split(",")[0]] if "place" in answer["slot"] else [answer["object"]]
    return not set(map(fold, spellings)).isdisjoint(map(fold, forms))
