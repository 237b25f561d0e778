"""`seedset demo`: the product at work on the bundled sample."""

import shlex
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from seedset.cli.common import show
from seedset.results import Results
from seedset.workspace import Workspace

app = typer.Typer()

SAMPLE = Path(__file__).parent.parent / "sample"
_LISTS = {"drug": ["aspirin", "ibuprofen", "penicillin"], "element": ["radium", "sodium", "copper"]}
_QUESTIONS = [("Marie Curie",), ("Intel", "founded_by", "place_of_birth")]


@app.command()
def demo() -> None:
    """Grow lists and find facts in a bundled sample of short, model-written articles."""
    with TemporaryDirectory() as scratch, Workspace(Path(scratch, "demo.seedset")) as ws, chdir(SAMPLE):
        print(f"$ seedset add {shlex.quote(str(SAMPLE))}")
        print(f"Added {ws.add('.').new} documents.")
        for name, seeds in _LISTS.items():
            _step(["grow", name, *seeds, "--top", "8"], ws.grow(name, seeds, top=8))
        for question in _QUESTIONS:
            _step(["ask", *question], ws.ask(*question))
    print("\nNow try your own documents: seedset add FOLDER")


def _step(command: list[str], results: Results) -> None:
    print(f"\n$ seedset {shlex.join(command)}")
    show(results)
