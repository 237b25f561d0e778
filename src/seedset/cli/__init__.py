"""The `seedset` command. Each module holds some verbs, and imports what they need only when they run."""

import io
import logging
import sys
from importlib import import_module

import typer

from seedset.cli.common import note
from seedset.errors import SeedsetError, log

app = typer.Typer(
    help="Grow lists of entities and find facts about them, with evidence, from your own documents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name in ("demo", "documents", "lists", "facts", "classifiers", "pretrain", "score", "review", "exports"):
    try:
        app.add_typer(import_module(f"seedset.cli.{_name}").app)
    except ModuleNotFoundError as _error:
        if _error.name != f"seedset.cli.{_name}":
            raise


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    try:
        app(prog_name="seedset")
    except SeedsetError as error:
        note(f"Error: {error}")
        sys.exit(1)
