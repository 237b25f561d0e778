"""`status`: what a workspace holds."""

from collections import defaultdict
from dataclasses import dataclass

from seedset.entities.spellings import stem
from seedset.results import Results
from seedset.store import documents, lists
from seedset.store.database import Database


@dataclass(frozen=True)
class ListSummary:
    name: str
    seeds: tuple[str, ...]
    negatives: tuple[str, ...]
    results: int

    def cells(self) -> dict[str, str]:
        seeds, negatives = (", ".join(terms[:5]) + ", …" * (len(terms) > 5) for terms in (self.seeds, self.negatives))
        return {"list": self.name, "results": str(self.results), "seeds": seeds, "not": negatives}


@dataclass(frozen=True)
class Skipped:
    place: str
    reason: str

    def cells(self) -> dict[str, str]:
        return {"not read": self.place, "reason": self.reason}


@dataclass(frozen=True)
class Status:
    documents: int
    sources: int  # Copies count as one.
    characters: int
    encoder: str
    lists: Results[ListSummary]
    conflicts: dict[str, list[str]]  # the seeds that are in several lists, and those lists
    skipped: Results[Skipped]


def list_summaries(db: Database) -> Results[ListSummary]:
    return Results(
        ListSummary(
            name,
            tuple(lists.decided(db, name, member=True)),
            tuple(lists.decided(db, name, member=False)),
            len(lists.results(db, name)),
        )
        for name in lists.names(db)
    )


def status(db: Database, encoder: str) -> Status:
    summaries = list_summaries(db)
    homes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for summary in summaries:
        for seed in summary.seeds:
            homes[stem(seed)][summary.name] = seed
    conflicts = {min(home.values()): list(home) for home in homes.values() if len(home) > 1}
    skipped = Results(Skipped(*row) for row in documents.skipped(db))
    return Status(*documents.totals(db), encoder, summaries, conflicts, skipped)
