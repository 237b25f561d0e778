"""The `seedset` command. Each module holds some verbs, and imports what they need only when they run."""

import atexit
import gc
import io
import logging
import sys

import typer

from seedset.cli import classifiers, demo, documents, exports, facts, lists, pretrain, review, score
from seedset.cli.common import note
from seedset.errors import SeedsetError, log

app = typer.Typer(
    help="Grow lists of entities and find facts about them, with evidence, from your own documents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120, "help_option_names": ["-h", "--help"]},
)
for _module in (demo, documents, lists, facts, review, exports, classifiers, pretrain, score):
    app.add_typer(_module.app)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def main() -> None:
    gc.set_threshold(200_000)  # Looking for cycles among PyTorch's objects, as they load and at exit, is slow.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    try:
        app(prog_name="seedset")
    except SeedsetError as error:
        note(f"Error: {error}")
        sys.exit(1)
