"""The options and the output that all commands share."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from seedset.results import Results

WorkspacePath = Annotated[
    Path, typer.Option("--workspace", "-w", envvar="SEEDSET_WORKSPACE", metavar="FILE", help="The workspace file.")
]
DEFAULT_WORKSPACE = Path("workspace.seedset")
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines in place of a table.")]
EncoderName = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="Another hub model or a folder, as for another language. It is remembered."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many processes. By default, up to one a core.")
]
RayAddress = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Send the text to a running Ray cluster, as HOST:PORT, and do the work there."
    ),
]


def printable(text: str) -> str:
    """Text that cannot drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(message), file=sys.stderr)


def show(results: Results, as_json: bool = False) -> None:
    if as_json:
        for record in results.to_dicts():
            print(json.dumps(record, ensure_ascii=False))
    elif results:
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in results[0].cells():
            table.add_column(heading, overflow="fold")
        for row in results:
            table.add_row(*(Text(printable(cell)) for cell in row.cells().values()))
        Console(width=None if sys.stdout.isatty() else 160).print(table)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
