"""Time and peak memory of every verb, through the command, the Python API and the page.

OUT gets speed.md and speed.json. It also keeps the corpora, and the workspaces, which a run without `add` uses again.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import api, command, page, plan
from benchmarks.speed.corpora import SIZES, corpus
from benchmarks.speed.tables import tables
from seedset import Workspace

INTERFACES = {"command": command, "python": api, "page": page}


def figures(size, chosen, folder, out):
    """Rows for one corpus. `chosen` has the steps for each interface."""
    added = out / "workspaces" / f"{size}.seedset"
    added.parent.mkdir(exist_ok=True)
    adding = [name for name in chosen if "add" in chosen[name]]
    for name in adding or ["command"] * (not added.exists()):
        with TemporaryDirectory(dir=out) as scratch:
            case = plan.Case(folder, Path(scratch, "added.seedset"), Path(scratch), "")
            yield from session(size, name, case, ["add"], timed=adding and ["add"])
            case.workspace.replace(added)
    with Workspace(added) as workspace:
        doc = workspace.search(plan.SHARED_NAME, top=1)[0].doc
    for name, steps in chosen.items():
        if steps := [step for step in steps if step != "add"]:
            with TemporaryDirectory(dir=out) as scratch:
                case = plan.Case(folder, Path(shutil.copy(added, scratch)), Path(scratch), doc)
                yield from session(size, name, case, plan.with_needs(steps), timed=steps)


def session(size, interface, case, steps, timed):
    with INTERFACES[interface].session(case) as take:
        for step in steps:
            seconds, peak = take(step)
            print(f"{size:6} {interface:8} {step:20} {seconds:8.3f} s {peak:6.0f} MB", file=sys.stderr, flush=True)
            if step in timed:
                place = {"size": size, "through": interface, "step": step}
                yield place | {"seconds": round(seconds, 4), "peak_mb": round(peak)}


def main():
    verbs = sorted({step.split()[0] for step in plan.STEPS})
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES[:-1], help="by default, all but 1gb")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument(
        "--verbs", nargs="+", choices=[*verbs, *plan.STEPS], metavar="VERB", help="verbs, or steps such as 'export csv'"
    )
    parser.add_argument("--all", action="store_true", help="also the long steps that are left out by default")
    args = parser.parse_args()
    out, rows = args.out.resolve(), []
    steps = [step for step in plan.STEPS if not args.verbs or {step, step.split()[0]} & set(args.verbs)]
    for size in args.sizes:
        chosen = {
            name: [s for s in steps if s in INTERFACES[name].STEPS and (args.all or plan.by_default(s, size, name))]
            for name in args.through
        }
        for row in figures(size, chosen, corpus(size, args.data, out / "corpora"), out):
            rows.append(row)
            (out / "speed.json").write_text(json.dumps(rows, indent=1), encoding="utf-8")
            (out / "speed.md").write_text(tables(rows), encoding="utf-8")
    print(tables(rows), end="")


if __name__ == "__main__":
    main()
