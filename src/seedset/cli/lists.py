"""The verbs for lists."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import seedset
from seedset.cli.common import DEFAULT_WORKSPACE, AsJson, EncoderName, WorkspacePath, note, show
from seedset.errors import SeedsetError
from seedset.workspace import Workspace

app = typer.Typer()

ListName = Annotated[str, typer.Argument(help="The list.")]


class _Grow(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """In `--not pain fever`, both words are negatives. Left alone, `fever` would be taken for a seed."""
        spread: list[str] = []
        for arg in args:
            follows_negative = spread[-2:-1] == ["--not"] and not arg.startswith("-")
            spread += ["--not", arg] if follows_negative else [arg]
        return super().parse_args(ctx, spread)


@app.command(cls=_Grow)
def grow(
    name: Annotated[str | None, typer.Argument(help="The list, such as `drug`.")] = None,
    terms: Annotated[
        list[str] | None, typer.Argument(help="Some members. With none, it grows from those it holds.")
    ] = None,
    negatives: Annotated[
        list[str] | None, typer.Option("--not", metavar="TERM...", help="Terms that are not members.")
    ] = None,
    seeds: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A `list,term` file, to grow several lists together.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", help="How many results a list. By default, until it runs out.")
    ] = None,
    graph: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Grow on these links (entity, pattern, count), not a workspace.")
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="`default`, or `gbn` for the Global Bootstrapping Network.")
    ] = "default",
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="GloVe or word2vec text vectors, for gbn.")
    ] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An encoder from `seedset pretrain`, for gbn.")
    ] = None,
    encoder: EncoderName = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Grow a list from a few of its members."""
    if (name is None) == (seeds is None):
        raise SeedsetError("Give either a list and its seeds (seedset grow drug aspirin) or --seeds FILE.")
    given = seeds or {name or "": terms or []}
    options: dict[str, Any] = {"top": top, "method": method, "vectors": vectors, "checkpoint": checkpoint}
    if graph:
        found = seedset.grow_graph(graph, given, negatives=negatives or (), encoder=encoder, **options)
    else:
        with Workspace(workspace, encoder=encoder) as ws:
            found = ws.grow_all(given, negatives=negatives or (), **options)
    show(found, as_json)
    if not found:
        note("Nothing else is much like these seeds. Give more seeds or documents, or see the nearest with --top 10.")


@app.command()
def lists(
    name: Annotated[str | None, typer.Argument(help="A list, to show what it last grew to.")] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Show the lists that the workspace keeps."""
    with Workspace(workspace) as ws:
        found = ws.lists() if name is None else ws.members(name)
    show(found, as_json)
    if not found:
        note("There is nothing to show yet. Grow a list with: seedset grow NAME SEED...")


@app.command()
def rename(
    name: ListName,
    new_name: Annotated[str, typer.Argument(help="Its new name.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Rename a list."""
    with Workspace(workspace) as ws:
        ws.rename_list(name, new_name)
    note(f"Renamed the list {name!r} to {new_name!r}.")


@app.command()
def delete(name: ListName, workspace: WorkspacePath = DEFAULT_WORKSPACE) -> None:
    """Delete a list, with its seeds and negatives."""
    with Workspace(workspace) as ws:
        ws.delete_list(name)
    note(f"Deleted the list {name!r}.")
