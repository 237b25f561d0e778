"""Quality and time of lists from raw text, through the command: python -m benchmarks.lists --data DIR [CASE...]

Each `grow` is a process of its own, on a fresh copy of the workspace.
"""

import argparse
import csv
import json
import shutil
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.measuring import SEEDSET, measure
from seedset.entities.spellings import fold
from seedset.scoring.lists import mark, read_gold

SMALL = ("lists-ai", "lists-music", "lists-politics", "lists-medicine")


class Case:
    def __init__(self, folder):
        spec = json.loads((folder / "case.json").read_bytes())
        self.folder, self.documents, self.gold = folder, folder / spec["docs"], read_gold(folder / "gold.jsonl")
        self.lists, self.together = spec["lists"], spec.get("together", True)

    def add(self, workspace):
        return measure(*SEEDSET, "add", self.documents, "-w", workspace)

    def grow(self, workspace, names):
        with (seeds := workspace.with_suffix(".csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("list", "term"), *((n, s) for n in names for s in self.lists[n]["seeds"])])
        top = max(self.lists[name]["top"] + len(self.lists[name].get("ignore", ())) for name in names)
        return measure(*SEEDSET, "grow", "--seeds", seeds, "--top", top, "--json", "-w", workspace)

    def precision(self, rows, names):
        """The mean over these lists. Debatable terms are passed over, and an empty place is a miss."""
        shares = []
        for name in names:
            spec = self.lists[name]
            debatable = set(map(fold, spec.get("ignore", ())))
            terms = [row["term"] for row in rows if row["list"] == name and fold(row["term"]) not in debatable]
            shares.append(sum(mark(terms, self.gold[name], spec["seeds"], fold).hits[: spec["top"]]) / spec["top"])
        return mean(shares)


def cells(case, scratch):
    added, seconds = case.add(scratch / "added.seedset"), []

    def precision(names):
        grown = case.grow(shutil.copy(scratch / "added.seedset", scratch / "copy.seedset"), names)
        seconds.append(grown.seconds)
        return case.precision(grown.rows, names)

    alone = mean(precision([name]) for name in case.lists)
    together = f"{precision(case.lists):.3f}" if case.together else ""
    return f"{alone:.3f}", together, f"{added.seconds:.1f} s", f"{mean(seconds):.1f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("cases", nargs="*", default=[*SMALL, "lists-wikipedia"])
    args = parser.parse_args()
    print("| Case | Alone | Together | `add` | `grow` |\n|---|---|---|---|---|")
    for name in args.cases:
        with TemporaryDirectory() as scratch:
            print(f"| {name} | {' | '.join(cells(Case(args.data / 'cases' / name), Path(scratch)))} |", flush=True)


if __name__ == "__main__":
    main()
