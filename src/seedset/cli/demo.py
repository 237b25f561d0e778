"""`seedset demo`: the product at work on the bundled sample."""

import shlex
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from seedset.cli.common import show
from seedset.cli.facts import print_profile
from seedset.workspace import Workspace

app = typer.Typer()

SAMPLE = Path(__file__).parent.parent / "sample"
_LISTS = {"drug": ["aspirin", "ibuprofen", "penicillin"], "element": ["radium", "sodium", "copper"]}
_PERSON = "Marie Curie"
_TWO_HOPS = ("Intel", "founded_by", "place_of_birth")


@app.command()
def demo() -> None:
    """See lists and facts found in a bundled sample of model-written articles."""
    with TemporaryDirectory() as scratch, Workspace(Path(scratch, "demo.seedset")) as ws, chdir(SAMPLE):
        _prompt("add", str(SAMPLE))
        print(f"Added {ws.add('.').new} documents.")
        for name, seeds in _LISTS.items():
            _prompt("grow", name, *seeds, "--top", "8")
            show(ws.grow(name, seeds, top=8))
        _prompt("ask", _PERSON)
        print_profile(ws.ask(_PERSON))
        _prompt("ask", *_TWO_HOPS)
        show(ws.ask(*_TWO_HOPS))
    print("\nNow try your own documents: seedset add FOLDER")


def _prompt(*command: str) -> None:
    print(f"\n$ seedset {shlex.join(command)}")
