"""Quality and time of lists from raw text, through the command: python -m benchmarks.lists --data DIR [CASE...]

Each `grow` is a process of its own on a fresh copy of the workspace, and is then repeated on that copy.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from seedset.entities.spellings import fold
from seedset.scoring.lists import mark, read_gold

CASES = ("lists-ai", "lists-music", "lists-politics", "lists-medicine", "lists-wikipedia")


class Run:
    def __init__(self, case, scratch):
        self.spec, self.gold = json.loads((case / "case.json").read_bytes()), read_gold(case / "gold.jsonl")
        self.scratch, self.seconds = scratch, defaultdict(list)
        self.call("add", "added.seedset", "add", case / self.spec["docs"])

    def call(self, timer, workspace, *args):
        command = [sys.executable, "-m", "seedset", *map(str, args), "--json", "-w", self.scratch / workspace]
        started = time.perf_counter()
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        self.seconds[timer].append(time.perf_counter() - started)
        return [json.loads(line) for line in printed.splitlines()]

    def precision(self, names):
        """The mean over these lists, grown together. Debatable terms are passed over, and an empty place is a miss."""
        lists = {name: self.spec["lists"][name] for name in names}
        with (self.scratch / "seeds.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("list", "term"), *((n, seed) for n in lists for seed in lists[n]["seeds"])])
        top = max(spec["top"] + len(spec.get("ignore", ())) for spec in lists.values())
        shutil.copy(self.scratch / "added.seedset", self.scratch / "copy.seedset")
        for timer in ("grow", "repeated"):
            rows = self.call(timer, "copy.seedset", "grow", "--seeds", self.scratch / "seeds.csv", "--top", top)
        shares = []
        for name, spec in lists.items():
            debatable = set(map(fold, spec.get("ignore", ())))
            terms = [row["term"] for row in rows if row["list"] == name and fold(row["term"]) not in debatable]
            shares.append(sum(mark(terms, self.gold[name], spec["seeds"], fold).hits[: spec["top"]]) / spec["top"])
        return mean(shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("cases", nargs="*", default=CASES)
    args = parser.parse_args()
    print("| Case | Alone | Together | `add` | `grow` | Repeated |\n|---|---|---|---|---|---|")
    for case in args.cases:
        with TemporaryDirectory() as scratch:
            run = Run(args.data / "cases" / case, Path(scratch))
            names = list(run.spec["lists"])
            alone = mean(run.precision([name]) for name in names)
            together = f"{run.precision(names):.3f}" if run.spec.get("together", True) else ""
        times = " | ".join(f"{mean(seconds):.1f} s" for seconds in run.seconds.values())
        print(f"| {case} | {alone:.3f} | {together} | {times} |", flush=True)


if __name__ == "__main__":
    main()
