"""The verbs for correcting results, and the page that does the same in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import DEFAULT_WORKSPACE, AsJson, WorkspacePath, counted, note, show
from seedset.workspace import Workspace

app = typer.Typer()

Name = Annotated[str, typer.Argument(help="A list or, with --of, a slot or learned relation.")]
Values = Annotated[list[str] | None, typer.Argument(help="Terms of the list, or answers to the slot.")]
Of = Annotated[str | None, typer.Option(metavar="SUBJECT", help="Decide on facts about this name.")]
Patterns = Annotated[
    list[str] | None,
    typer.Option("--pattern", metavar="TEXT", help="A pattern of the list, such as 'such as @ENTITY'."),
]


@app.command()
def review(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any free one.", show_default=False)
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, as well as printing its address.")] = True,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Grow lists and correct results in the browser. Only this computer can open the page."""
    import webbrowser

    from seedset.web.server import serving

    with serving(Path(workspace), port) as server:
        print(server.url, flush=True)
        note("Every answer is saved at once. Press Ctrl-C to stop.")
        if browser:
            webbrowser.open(server.url)
        server.wait()


@app.command()
def accept(name: Name, values: Values = None, of: Of = None, workspace: WorkspacePath = DEFAULT_WORKSPACE) -> None:
    """Confirm terms of a list, or facts.

    For example: seedset accept spouse --of "Marie Curie" "Pierre Curie"
    """
    with Workspace(workspace) as ws:
        ws.accept(name, *values or (), of=of)
    _report("Accepted", name, values, of)


@app.command()
def reject(
    name: Name,
    values: Values = None,
    of: Of = None,
    patterns: Patterns = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Rule out terms or patterns of a list, or facts.

    For example: seedset reject drug placebo
    """
    with Workspace(workspace) as ws:
        ws.reject(name, *values or (), of=of, patterns=patterns or ())
    _report("Rejected", name, values, of, patterns)


@app.command()
def forget(
    name: Name,
    values: Values = None,
    of: Of = None,
    patterns: Patterns = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Take back an accept or a reject, given the same arguments."""
    with Workspace(workspace) as ws:
        ws.forget(name, *values or (), of=of, patterns=patterns or ())
    _report("Took back the decisions on", name, values, of, patterns)


@app.command()
def merge(
    name: Annotated[str, typer.Argument(help="The name to keep.")],
    aliases: Annotated[list[str], typer.Argument(help="Other names of the same thing.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Join the names of one thing, in lists and in facts."""
    with Workspace(workspace) as ws:
        ws.merge(name, *aliases)
    note(f"{name!r} is now also known as {' and '.join(map(repr, aliases))}.")


@app.command()
def split(
    name: Annotated[str, typer.Argument(help="A name that two entities share.")],
    new_name: Annotated[str, typer.Argument(help="What to call one of them.")],
    docs: Annotated[list[str], typer.Argument(help="The documents that are about that one.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Keep a namesake's facts apart."""
    with Workspace(workspace) as ws:
        ws.split(name, new_name, *docs)
    note(f"In {counted(len(docs), 'document')}, {name!r} is now {new_name!r}.")


@app.command()
def restore(
    name: Annotated[str, typer.Argument(help="An alias, or a namesake's new name.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Undo a merge or a split."""
    with Workspace(workspace) as ws:
        ws.restore(name)
    note(f"Restored {name!r}.")


@app.command()
def decisions(workspace: WorkspacePath = DEFAULT_WORKSPACE, as_json: AsJson = False) -> None:
    """Show all that was accepted, rejected, merged and split."""
    with Workspace(workspace) as ws:
        found = ws.decisions()
    show(found, as_json)
    if not found:
        note("Nothing is decided yet. Start with: seedset review")


def _report(verb: str, name: str, values: list[str] | None, of: str | None, patterns: list[str] | None = None) -> None:
    named = (values, "fact" if of else "term"), (patterns, "pattern")
    what = " and ".join(counted(len(some), noun) for some, noun in named if some)
    note(f"{verb} {what} about {of!r}." if of else f"{verb} {what}. `seedset grow` ranks {name!r} again.")
