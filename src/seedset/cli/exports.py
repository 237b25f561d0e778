"""The `export` verb."""

from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import DEFAULT_WORKSPACE, WorkspacePath, counted, note
from seedset.exports.exporting import FORMATS
from seedset.workspace import Workspace

app = typer.Typer()


@app.command(epilog="\b\nFormats:\n" + "\n".join(f"  {name:9}{format.about}" for name, format in FORMATS.items()))
def export(
    format: Annotated[str, typer.Argument(help="One of the formats below.")],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write; for neo4j, a folder or a .zip.")],
    lists: Annotated[list[str] | None, typer.Option("--list", metavar="NAME", help="Only these lists.")] = None,
    relations: Annotated[
        list[str] | None, typer.Option("--relation", metavar="NAME", help="Only these slots and learned relations.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Only what the documents from this folder hold.")
    ] = None,
    confidence: Annotated[
        float | None, typer.Option(metavar="0..1", help="Only rows with at least this confidence.")
    ] = None,
    status: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="accepted, unreviewed or rejected. By default, the first two."),
    ] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Write lists and facts for another tool. The facts are those that `extract` and `learn` have found."""
    named = {"lists": lists or (), "relations": relations or (), "status": status or ()}
    with Workspace(workspace) as ws:
        done = ws.export(format, out, folder=folder, confidence=confidence, **named)
    note(f"Wrote {done.path}, from {counted(done.terms, 'term')} and {counted(done.facts, 'fact')}.")
