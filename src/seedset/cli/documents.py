"""The verbs for documents."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import DEFAULT_WORKSPACE, AsJson, EncoderName, WorkspacePath, counted, note, printable, show
from seedset.errors import SeedsetError
from seedset.workspace import Workspace

app = typer.Typer()


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Folders, and .txt, .md or JSON Lines files, compressed or not.")],
    workers: Annotated[int | None, typer.Option(min=1, help="How many processes. By default, one a core.")] = None,
    encoder: EncoderName = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Read documents into the workspace."""
    with Workspace(workspace, encoder=encoder) as ws:
        added = ws.add(*paths, workers=workers)
    if added.skipped:
        reasons = ", ".join(f"{reason} ({number:,})" for reason, number in added.skipped.items())
        note(f"Not read: {reasons}. `seedset status` lists them.")
    if as_json:
        print(json.dumps(asdict(added)))
    else:
        others = [f"{n:,} {what}" for what in ("replaced", "unchanged", "removed") if (n := getattr(added, what))]
        print(f"Added {'; '.join([counted(added.new, 'document'), *others])}.")
    if set(added.skipped) - {"no text"} and not added.new + added.replaced + added.unchanged:
        raise SeedsetError("No document could be read, for the reasons above.")


@app.command()
def status(workspace: WorkspacePath = DEFAULT_WORKSPACE, as_json: AsJson = False) -> None:
    """Show what the workspace holds, and what could not be read."""
    with Workspace(workspace) as ws:
        found = ws.status()
    if as_json:
        print(json.dumps(asdict(found), ensure_ascii=False))
        return
    sizes = f"{counted(found.sources, 'distinct source')}, {counted(found.characters, 'character')}"
    print(printable(f"{workspace}: {counted(found.documents, 'document')} ({sizes})\nEncoder: {found.encoder}"))
    for table in (found.lists, found.skipped):
        if table:
            print()
            show(table)
    for term, names in found.conflicts.items():
        print(printable(f"Conflict: {term!r} is in {' and '.join(names)}."))
