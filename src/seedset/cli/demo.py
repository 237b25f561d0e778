"""`seedset demo`: the product at work on the bundled sample."""

import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from seedset.cli.common import note, show
from seedset.cli.facts import print_profile
from seedset.errors import SeedsetError
from seedset.workspace import Workspace

app = typer.Typer()

SAMPLE = Path(__file__).parent.parent / "sample"
_LISTS = {"drug": ["aspirin", "ibuprofen", "penicillin"], "element": ["radium", "sodium", "copper"]}
_PERSON = "Marie Curie"
_TWO_HOPS = ("Intel", "founded_by", "place_of_birth")


@app.command()
def demo(
    copy: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only copy the sample to a new folder, to try commands on.")
    ] = None,
) -> None:
    """See lists and facts found in a bundled sample.

    The sample is 15 short, model-written articles. The first run downloads two models, of 220 MB in all.
    """
    if copy:
        try:
            shutil.copytree(SAMPLE, copy, copy_function=shutil.copyfile)
        except OSError as error:
            raise SeedsetError(f"{copy} could not be made ({error.strerror or error}). Name a new folder.") from error
        note(f"Copied the sample. Read it with: seedset add {shlex.quote(str(copy))}")
        return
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
