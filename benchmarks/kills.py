"""Strike `add` and `extract` at random moments, run them again, and compare with a run that was left alone.

    python -m benchmarks.kills --data DIR [--strikes 36]

DIR is a folder of documents; about 3 MB gives `add` several shards. `extract` reads the bundled sample, many times
over with changes. A strike is SIGKILL to the command or to all its processes, Ctrl-C, or a cap on the size of the
files that it may write, which stands for a full disk. Strikes pile up on one workspace until a run ends unharmed.
"""

import argparse
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from benchmarks.measuring import SEEDSET
from seedset import Workspace
from seedset.cli.demo import SAMPLE
from seedset.facts.extraction import extract
from seedset.lists.indexing import load_index
from seedset.store.database import Database

STRIKES = ["kill -9", "kill -9, with workers", "kill -9", "kill -9, with workers", "Ctrl-C", "full disk"]
IN_A_ROW = 6


def run(arguments: list[object], strike: str = "", moment: float = 0, room: int = 0) -> bool:
    """Whether the command ended unharmed."""
    cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room)) if strike == "full disk" else None
    command = [*SEEDSET, *map(str, arguments)]
    with TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, process_group=0, preexec_fn=cap)
        try:
            process.wait(moment if strike and not cap else None)
        except subprocess.TimeoutExpired:
            send = os.kill if strike == "kill -9" else os.killpg
            send(process.pid, signal.SIGINT if strike == "Ctrl-C" else signal.SIGKILL)
            process.wait()
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        errors.seek(0)
        if b"Traceback" in (said := errors.read()):
            print(f"A traceback after {strike or 'nothing'} at {moment:.2f} s:\n{said.decode()[-1500:]}")
    return process.returncode == 0


def state(path: Path) -> object:
    with Workspace(path) as ws:
        index = load_index(ws.db)
        terms = index.names, index.counts.tolist(), index.start.tolist()
        return ws.status(), ws.search("the", top=100), terms, extract(ws.db, read=False)


def check(path: Path) -> None:
    with closing(Database(path)) as db:
        assert db.execute("PRAGMA integrity_check") == [("ok",)] and not db.execute("PRAGMA foreign_key_check")
        db.execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")


def trial(verb: list[object], start: Path | None, folder: Path, strikes: int, dice: random.Random) -> None:
    def fresh(name: str) -> Path:
        path = folder / f"{verb[0]}-{name}.seedset"
        return shutil.copy(start, path) if start else path

    began, whole = time.monotonic(), fresh("whole")
    assert run([*verb, "-w", whole])
    seconds, expected = time.monotonic() - began, state(whole)
    room = whole.stat().st_size - (start.stat().st_size if start else 0)
    landed, rounds = Counter[str](), 0
    while landed.total() < strikes:
        path = fresh(str(rounds := rounds + 1))
        for struck in range(IN_A_ROW):
            strike = STRIKES[landed.total() % len(STRIKES)]
            began = time.monotonic()
            if run([*verb, "-w", path], strike, dice.uniform(0.1, 0.8) * seconds, dice.randrange(50_000, room // 2)):
                seconds = seconds if struck else time.monotonic() - began  # The machine is less busy than it was.
                break
            landed[strike] += 1
            check(path)
        assert run([*verb, "-w", path])
        assert state(path) == expected, f"{verb[0]} differs after round {rounds}"
    print(f"{verb[0]} ({seconds:.1f} s): {dict(landed)} in {rounds} rounds. Each ended as the unharmed run did.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--strikes", type=int, default=36, help="for add; extract gets half as many")
    options, dice = parser.parse_args(), random.Random(0)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, as its children would.
    with TemporaryDirectory() as name:
        folder = Path(name)
        trial(["add", options.data, "--workers", 2], None, folder, options.strikes, dice)
        with Workspace(folder / "sample.seedset") as ws:
            texts = [file.read_text("utf-8") for file in sorted(SAMPLE.iterdir())]
            ws.add(text.replace(" 1", f" {century}") for century in range(1, 10) for text in texts)
        trial(["extract"], ws.path, folder, options.strikes // 2, dice)


if __name__ == "__main__":
    main()
