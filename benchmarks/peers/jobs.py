"""The jobs that are compared. Each runs seedset and its peers on one input, a process at a time."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from benchmarks import lists, slot_cases
from benchmarks.measuring import SEEDSET, Measured, measure
from benchmarks.peers.geometric import GRAPHS
from benchmarks.speed.corpora import articles

#: spaCy reads every so-manieth article, and its time is scaled up by their share of the text.
SPACY_STEP = 50
#: Each peer's name and thresholds. It runs with the lowest, and is scored with the one that is best on the case.
READERS = {"entailment": ("spaCy + entailment", (0.5, 0.8, 0.95)), "qa": ("spaCy + extractive QA", (8, 12, 16))}
NEIGHBOURS = {"word2vec": "spaCy + word2vec", "minilm": "spaCy + sentence-transformers"}
ENCODERS = {"seedset": "seedset", "geometric": "PyTorch Geometric", "tuned": "PyTorch Geometric, tuned"}


@dataclass(frozen=True)
class Row:
    job: str
    system: str
    seconds: float
    peak_mb: float
    quality: float | None = None
    note: str = ""


def _peer(module: str, *arguments: object) -> Measured:
    return measure(sys.executable, "-m", f"benchmarks.peers.{module}", *arguments)


def _row(job: str, system: str, runs: list[Measured], quality: float | None = None, note: str = "") -> Row:
    return Row(job, system, sum(run.seconds for run in runs), max(run.peak_mb for run in runs), quality, note)


def grow(data: Path, scratch: Path) -> Iterator[Row]:
    """From the raw text of the four small cases to all their lists, grown together."""
    job, cases = "Lists in four small corpora", [lists.Case(data / "cases" / name) for name in lists.SMALL]
    runs, shares = [], []
    for number, case in enumerate(cases):
        workspace = scratch / f"{number}.seedset"
        runs += [case.add(workspace), case.grow(workspace, case.lists)]
        shares.append(case.precision(runs[-1].rows, case.lists))
    yield _row(job, "seedset", runs, mean(shares))
    for method, name in NEIGHBOURS.items():
        runs = [_peer("neighbours", method, case.documents, case.folder / "case.json") for case in cases]
        yield _row(job, name, runs, mean(c.precision(run.rows, c.lists) for c, run in zip(cases, runs, strict=True)))


def add(data: Path, scratch: Path) -> Iterator[Row]:
    """Finding the candidate terms of 100 MB. seedset's time also covers saving and indexing them."""
    job = "Reading 100 MB"
    yield _row(job, "seedset", [lists.Case(data / "cases" / "lists-wikipedia").add(scratch / "added.seedset")])
    every = list(articles(data))
    (sample := scratch / "sample.jsonl").write_text("\n".join(map(json.dumps, every[::SPACY_STEP])), encoding="utf-8")
    size, whole = (sum(len(article["text"]) for article in some) for some in (every[::SPACY_STEP], every))
    run = _peer("parsing", sample)
    note = f"Scaled from {size / 1e6:.1f} MB"
    yield Row(job, "spaCy's small pipeline", run.rows[0]["seconds"] * whole / size, run.peak_mb, note=note)


def ask(data: Path, scratch: Path) -> Iterator[Row]:
    """From the raw text of slots-wikipedia to the answers of all its queries."""
    job, folder = "Facts in 250 documents", data / "cases" / "slots-wikipedia"
    documents, queries, case = folder / "docs.jsonl.xz", folder / "queries.jsonl", slot_cases.read_case(folder)

    def scored(system: str, runs: list[Measured], thresholds: tuple[float, ...] = (0,)) -> Row:
        kept = ([row for row in runs[-1].rows if row["confidence"] >= least] for least in thresholds)
        first, second, _ = max((slot_cases.score(case, rows) for rows in kept), key=lambda hops: hops[0].figures[2])
        return _row(job, system, runs, first.figures[2], f"Second hop {second.figures[2]:.3f}")

    verbs = ("add", documents), ("ask", "--queries", queries, "--json")
    yield scored("seedset", [measure(*SEEDSET, *verb, "-w", scratch / "asked.seedset") for verb in verbs])
    for method, (name, thresholds) in READERS.items():
        yield scored(name, [_peer("zero_shot", method, documents, queries, min(thresholds))], thresholds)


def gbn(data: Path, _: Path) -> Iterator[Row]:
    """One pass of GBN's encoder, forward and backward, once the versions are seen to agree."""
    _peer("geometric", "check", "--data", data, "--graph", "conll")
    for graph, title in GRAPHS.items():
        for system, name in ENCODERS.items():
            run = _peer("geometric", system, "--data", data, "--graph", graph)
            yield Row(f"GBN's encoder on {title}", name, run.rows[0]["seconds"], run.peak_mb)


JOBS = {job.__name__: job for job in (grow, add, ask, gbn)}
