"""Redraw Figures 4 and 5 and Tables 1 and 2 of Yan et al. (2020): python -m benchmarks.gbn --data DIR --out DIR

Each finished run is kept in the output folder, so a second call only does what is missing.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import mean, stdev

from matplotlib.figure import Figure

from benchmarks.gbn.cases import Case
from benchmarks.gbn.systems import Systems
from seedset.scoring.lists import Marks, draw_curves, scores

CASES = {"CoNLL": "graph-conll", "OntoNotes": "graph-ontonotes"}
COMPARED = ["Default", "GBN", "BootstrapNet", "LTB", "Emboot", "Gupta", "LP"]
LAYERS = {"1 layer": "1 layer", "2 layers": "2 layers", "3 layers": "GBN"}
TABLES = {  # Each row's heading, and its system.
    "Figure 4, as a table": {name: name for name in COMPARED},
    "Table 1": {name: name for name in ("GBN", "GBN-gs", "GBN-pt", "GBN-ft", "GBN, GloVe")},
    "Table 2": {"GBN": "GBN", "GBN-self": "GBN-self", "GBN-sup": "GBN-sup", "GBN-both": "GBN-pt"},
    "Figure 5, as a table": LAYERS,
}
RANDOM_SETS = range(1, 6)
ON_RANDOM_SETS = "Default", "GBN", "GBN-ft"

Runs = dict[tuple[str, str, int], dict[str, Marks]]  # By system, case and seed set.


def run_all(data: Path, out: Path, names: list[str]) -> Runs:
    systems, runs = Systems(data, out), {}
    for title, folder in CASES.items():
        case = Case.read(data / "cases" / folder)
        for name in names:
            grow = None
            for number in (0, *RANDOM_SETS) if name in ON_RANDOM_SETS else (0,):
                if not (path := out / f"{name}.{title}.{number}.json").exists():
                    grow, seeds = grow or systems.prepare(name, case), case.seed_set(number)
                    path.write_text(json.dumps(case.marks(seeds, grow(seeds)), default=asdict))
                runs[name, title, number] = {key: Marks(**one) for key, one in json.loads(path.read_bytes()).items()}
                print(name, title, number, _cell(runs[name, title, number]), file=sys.stderr, flush=True)
    return runs


def _cell(marks: dict[str, Marks]) -> str:
    score = scores(marks)[-1]
    return " / ".join(f"{value:.3f}" for value in (*score.precision.values(), score.map))


def _spread(runs: Runs, name: str, case: str) -> str:
    values = [scores(runs[name, case, number])[-1].precision[200] for number in RANDOM_SETS]
    return f"{mean(values):.3f} ± {stdev(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def tables(runs: Runs, names: list[str]) -> str:
    bodies = {
        f"{title}: P@Iter.1 / 10 / 20 / MAP": {
            row: [_cell(runs[name, case, 0]) for case in CASES] for row, name in rows.items() if name in names
        }
        for title, rows in TABLES.items()
    }
    bodies["Five random seed sets: P@Iter.20, mean ± standard deviation (range)"] = {
        name: [_spread(runs, name, case) for case in CASES] for name in ON_RANDOM_SETS if name in names
    }
    lines = []
    for title, body in bodies.items():
        lines += [f"## {title}", "", f"| | {' | '.join(CASES)} |", "|---" * (1 + len(CASES)) + "|"]
        lines += [*(f"| {row} | {' | '.join(cells)} |" for row, cells in body.items()), ""]
    return "\n".join(lines)


def draw(runs: Runs, rows: dict[str, str], path: Path) -> None:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    for axes, case in zip(figure.subplots(1, len(CASES)), CASES, strict=True):
        curves = {row: list(runs[name, case, 0].values()) for row, name in rows.items() if (name, case, 0) in runs}
        draw_curves(axes, curves)
        axes.set_title(case)
        axes.autoscale(axis="y")
    figure.savefig(path)


def main() -> None:
    names = list(dict.fromkeys(name for rows in TABLES.values() for name in rows.values()))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/ and training/")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="SYSTEM", help="; ".join(names))
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    runs = run_all(args.data, args.out, args.only)
    draw(runs, {name: name for name in COMPARED}, args.out / "figure-4.png")
    draw(runs, LAYERS, args.out / "figure-5.png")
    (args.out / "tables.md").write_text(report := tables(runs, args.only), encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
