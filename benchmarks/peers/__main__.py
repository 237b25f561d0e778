"""seedset beside what a user would pick instead: quality, time and peak memory, on the same input and machine.

OUT gets peers.md and peers.png, and the rows of each job as JSON. A job that is left out keeps its last rows.
"""

import argparse
import json
import sys
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

from benchmarks.peers.jobs import JOBS, Row

OURS, THEIRS = "#1f6f54", "#a9b0b8"


def _seconds(seconds: float) -> str:
    return f"{seconds:,.0f} s" if seconds >= 10 else f"{seconds:.2g} s"


def _by_job(rows: list[Row]) -> dict[str, list[Row]]:
    return {job: list(some) for job, some in groupby(rows, lambda row: row.job)}


def table(rows: list[Row]) -> str:
    lines = [["Job", "System", "Quality", "Time", "Times seedset's", "Peak memory", "Note"], ["---"] * 7]
    for job, (ours, *peers) in _by_job(rows).items():
        for row in (ours, *peers):
            quality = "" if row.quality is None else f"{row.quality:.3f}"
            title, ratio = (job, "") if row is ours else ("", f"{row.seconds / ours.seconds:.1f}")
            lines.append([title, row.system, quality, _seconds(row.seconds), ratio, f"{row.peak_mb:,.0f} MB", row.note])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def draw(rows: list[Row], path: Path) -> None:
    """A row of panels for each job. Every axis starts at zero, and each has its own scale."""
    columns = {
        "Time (less is better)": ("seconds", _seconds),
        "Peak memory (less is better)": ("peak_mb", "{:,.0f} MB".format),
        "Precision or F1": ("quality", "{:.2f}".format),
    }
    jobs = _by_job(rows)
    figure = Figure(figsize=(11, 0.6 + 0.42 * len(rows)), layout="constrained")
    grid = figure.subplots(len(jobs), len(columns), squeeze=False, height_ratios=[*map(len, jobs.values())])
    for panels, (job, some) in zip(grid, jobs.items(), strict=True):
        for axes, (field, label) in zip(panels, columns.values(), strict=True):
            axes.set(xticks=[], yticks=[], frame_on=False)
            if None not in (values := [getattr(row, field) for row in some]):
                bars = axes.barh(range(len(some)), values, color=[OURS] + [THEIRS] * (len(some) - 1))
                axes.bar_label(bars, map(label, values), padding=3)
                axes.set(xlim=(0, 1.3 * max(values)), ylim=(len(some) - 0.5, -0.5))
        panels[0].set_yticks(range(len(some)), [row.system for row in some])
        panels[0].tick_params(length=0)
        panels[0].set_title(job, loc="left", fontsize=10, fontweight="bold")
    for axes, heading in zip(grid[-1], columns, strict=True):
        axes.set_xlabel(heading, loc="left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.jobs:
        print(f"Running {name}...", file=sys.stderr, flush=True)
        with TemporaryDirectory() as scratch:
            found = [asdict(row) for row in JOBS[name](args.data, Path(scratch))]
        (args.out / f"{name}.json").write_text(json.dumps(found, indent=1), encoding="utf-8")
    saved = (path for name in JOBS if (path := args.out / f"{name}.json").exists())
    rows = [Row(**row) for path in saved for row in json.loads(path.read_bytes())]
    draw(rows, args.out / "peers.png")
    (args.out / "peers.md").write_text(table(rows), encoding="utf-8")
    print(table(rows), end="")


if __name__ == "__main__":
    main()
