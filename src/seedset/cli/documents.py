"""The verbs for documents."""

from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import DEFAULT_WORKSPACE, WorkspacePath, note
from seedset.workspace import Workspace

app = typer.Typer()


@app.command()
def add(paths: Annotated[list[Path], typer.Argument()], workspace: WorkspacePath = DEFAULT_WORKSPACE) -> None:
    """Read documents into the workspace."""
    with Workspace(workspace) as ws:
        note(str(ws.add(*paths)))
