"""A list's results, each with the sentences and patterns that support it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from seedset.entities.spellings import stem
from seedset.results import Evidence, Results, one_line

_SHOWN_AROUND = 45


@dataclass(frozen=True)
class Member:
    list: str
    rank: int
    term: str
    score: float
    evidence: tuple[Evidence, ...] = ()  # sentences
    mentions: tuple[Evidence, ...] = ()  # the term's own span in each of those sentences
    patterns: tuple[str, ...] = ()
    like: tuple[str, ...] = ()  # the seeds whose names are nearest
    aliases: tuple[str, ...] = ()
    count: int = 0  # of mentions
    sources: int = 0
    also_in: tuple[str, ...] = ()  # the other lists that have it

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> Member:
        spans = {name: tuple(Evidence(**span) for span in record[name]) for name in ("evidence", "mentions")}
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}
        values.update(spans)
        return cls(**values)

    def cells(self) -> dict[str, str]:
        term = self.term + (f" (also in {', '.join(self.also_in)})" if self.also_in else "")
        cells = {"list": self.list, "rank": str(self.rank), "term": term, "score": f"{self.score:.2f}"}
        if not self.evidence:
            return cells | {"patterns": " | ".join(self.patterns)}
        sentence, mention = self.evidence[0], self.mentions[0]
        before, after = sentence.text[: mention.start - sentence.start], sentence.text[mention.end - sentence.start :]
        if len(before) > _SHOWN_AROUND:
            before = "…" + before[-_SHOWN_AROUND:].split(" ", 1)[-1]
        if len(after) > _SHOWN_AROUND:
            after = after[:_SHOWN_AROUND].rsplit(" ", 1)[0] + "…"
        return cells | {"evidence": one_line(f"{before}{mention.text}{after}"), "document": sentence.place}


def with_conflicts(members: Iterable[Member], elsewhere: Mapping[str, Iterable[str]]) -> Results[Member]:
    """The members, each with the other lists that have it, here or in `elsewhere` (terms by list)."""
    rows = [*members]
    homes = defaultdict(set)
    for name, term in chain(((row.list, row.term) for row in rows), ((n, t) for n in elsewhere for t in elsewhere[n])):
        homes[stem(term)].add(name)
    return Results(replace(row, also_in=tuple(sorted(homes[stem(row.term)] - {row.list}))) for row in rows)
