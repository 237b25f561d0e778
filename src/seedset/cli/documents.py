"""The verbs for documents."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import (
    DEFAULT_WORKSPACE,
    AsJson,
    EncoderName,
    RayAddress,
    Workers,
    WorkspacePath,
    counted,
    note,
    printable,
    show,
)
from seedset.errors import SeedsetError
from seedset.results import Results
from seedset.workspace import Workspace

app = typer.Typer()
_SKIPPED_SHOWN = 1000


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Folders and files, compressed or not.")],
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where the text is, if not under text, body or content.")
    ] = None,
    workers: Workers = None,
    ray: RayAddress = None,
    encoder: EncoderName = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Read documents into the workspace.

    It reads text, Markdown, PDF, DOCX, HTML, mail, JSON Lines, CSV, TSV, spreadsheets, Parquet, CoNLL and ZIP archives.
    Adding a folder again brings in its new and edited files, and drops its deleted ones.
    """
    with Workspace(workspace, encoder=encoder) as ws:
        added = ws.add(*paths, text_column=text_column, workers=workers, ray=ray)
    if added.skipped:
        note(f"Not read: {_by_reason(Counter(added.skipped))}. `seedset status` lists them.")
    if as_json:
        print(json.dumps(asdict(added)))
    else:
        others = [f"{n:,} {what}" for what in ("replaced", "unchanged", "removed") if (n := getattr(added, what))]
        print(f"Added {'; '.join([counted(added.new, 'document'), *others])}.")
    if set(added.skipped) - {"no text"} and not added.new + added.replaced + added.unchanged:
        raise SeedsetError("No document could be read, for the reasons above.")


@app.command()
def remove(
    targets: Annotated[list[str], typer.Argument(help="Documents' ids, or the files or folders that they came from.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Take documents out of the workspace, with what was found in them. Your files and decisions stay."""
    with Workspace(workspace) as ws:
        print(f"Removed {counted(ws.remove(*targets), 'document')}.")


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(help='Words and "quoted phrases" that a document must all have.')],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many documents.")] = 20,
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="Only documents from this folder.")] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Find documents by their words."""
    query = " ".join(f'"{word}"' if " " in word and '"' not in word else word for word in words)  # The shell took them.
    with Workspace(workspace) as ws:
        hits = ws.search(query, top=top, folder=folder)
    show(hits, as_json)
    if not hits:
        note(f"No document has {query}. Try fewer words; `seedset status` lists the files that were not read.")


@app.command()
def document(
    doc: Annotated[str, typer.Argument(help="Its id, as evidence gives it.")],
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
    as_json: AsJson = False,
) -> None:
    """Print a document's stored text, to which all offsets refer."""
    with Workspace(workspace) as ws:
        found = ws.document(doc)
    if as_json:
        print(json.dumps(asdict(found), ensure_ascii=False))
    elif sys.stdout.isatty():
        print(printable(found.text))
    else:
        sys.stdout.buffer.write(found.text.encode())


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
    if found.skipped:
        print(f"Not read: {_by_reason(Counter(row.reason for row in found.skipped))}.")
    for table in (found.lists, Results(found.skipped[:_SKIPPED_SHOWN])):
        if table:
            print()
            show(table)
    if found.skipped[_SKIPPED_SHOWN:]:
        print(f"And {len(found.skipped) - _SKIPPED_SHOWN:,} more, which --json lists.")
    for term, names in found.conflicts.items():
        print(printable(f"Conflict: {term!r} is in {' and '.join(names)}."))


def _by_reason(counts: Counter[str]) -> str:
    return ", ".join(f"{reason} ({number:,})" for reason, number in counts.most_common())
