"""What answers are worth: python -m benchmarks.lists_feedback --data DIR

A simulated user accepts or rejects, from the gold, 100 suggestions for each list of the small cases: once with the list
ranked again after each answer, and once down the first ranking. With --workspace, it times re-ranking there instead.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from benchmarks.lists import SMALL
from seedset import Workspace
from seedset.entities.spellings import fold
from seedset.readers.files import read_jsonl

ANSWERS = 100


class User:
    """Says yes to a member of the list; `found` counts each member once, and not the seeds."""

    def __init__(self, gold, seeds):
        self.members = {fold(form): number for number, row in enumerate(gold) for form in row["forms"]}
        self.known = {self.members.get(fold(seed)) for seed in seeds} | {None}
        self.found = 0

    def accepts(self, term):
        member = self.members.get(fold(term))
        self.found += member not in self.known
        self.known.add(member)
        return member is not None


def review(ws, name, user, answers, top=1):
    """Answer the first suggestion, again and again. Returns the seconds that each ranking took."""
    seconds = []
    for _ in range(answers):
        started = time.perf_counter()
        term = ws.grow(name, top=top)[0].term
        seconds.append(time.perf_counter() - started)
        (ws.accept if user.accepts(term) else ws.reject)(name, term)
    return seconds


def lists_of(case):
    gold = [row for _, row in read_jsonl(case / "gold.jsonl")]
    for name, spec in json.loads((case / "case.json").read_bytes())["lists"].items():
        yield name, spec["seeds"], [row for row in gold if row["list"] == name]


def compare(case):
    """The mean right terms with no re-ranking, with it, and at most."""
    rows = []
    with TemporaryDirectory() as scratch, Workspace(Path(scratch, "case.seedset")) as ws:
        ws.add(case / "docs.jsonl.xz")
        for name, seeds, gold in lists_of(case):
            plain, taught = User(gold, seeds), User(gold, seeds)
            for member in ws.grow(name, seeds, top=ANSWERS):
                plain.accepts(member.term)
            review(ws, name, taught, ANSWERS)
            rows.append((plain.found, taught.found, min(ANSWERS, len(gold) - len(seeds))))
    return [mean(column) for column in zip(*rows, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("--workspace", type=Path, help="a copy of the lists-wikipedia workspace; it is changed")
    args = parser.parse_args()
    if args.workspace:
        with Workspace(args.workspace) as ws:
            seconds = []
            for name, seeds, gold in lists_of(args.data / "cases" / "lists-wikipedia"):
                ws.grow(name, seeds, top=60)
                seconds += review(ws, name, User(gold, seeds), 20, top=60)
        print(f"re-rank: median {1000 * median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms")
        return
    rows = {case: compare(args.data / "cases" / case) for case in SMALL}
    rows["mean"] = [mean(column) for column in zip(*rows.values(), strict=True)]
    print("| Case | Right, no re-ranking | Right, with feedback | At most | Wrong suggestions cut |")
    print("|---|---|---|---|---|")
    for case, (plain, taught, most) in rows.items():
        print(f"| {case} | {plain:.1f} | {taught:.1f} | {most:.1f} | {(taught - plain) / (ANSWERS - plain):.0%} |")


if __name__ == "__main__":
    main()
