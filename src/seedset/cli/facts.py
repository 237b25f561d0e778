"""`seedset ask`, `learn` and `extract`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seedset.cli.common import DEFAULT_WORKSPACE, AsJson, RayAddress, Workers, WorkspacePath, note, printable, show
from seedset.errors import SeedsetError, unknown
from seedset.results import one_line
from seedset.workspace import Workspace

if TYPE_CHECKING:
    from seedset.facts.records import Answer

app = typer.Typer()

_FORMATS = ("table", "json", "tac")
_QUOTE = 110

Gazetteer = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A GeoLite2 locations CSV, to tell cities, provinces and countries apart."),
]


@app.command()
def ask(
    name: Annotated[str | None, typer.Argument(help="A person, organisation or place.")] = None,
    slots: Annotated[
        list[str] | None, typer.Argument(help="One slot, or two for a chain. With none, every slot that has an answer.")
    ] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="Queries in JSON Lines or TAC's XML.")] = None,
    type: Annotated[str | None, typer.Option(metavar="per|org|gpe", help="What the name is.")] = None,
    doc: Annotated[
        str | None, typer.Option(metavar="ID", help="A document with the name, to tell namesakes apart.")
    ] = None,
    threshold: Annotated[
        list[float] | None,
        typer.Option(metavar="0..1", help="The least confidence. Give it twice for one for each hop."),
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="The most answers for a subject and slot.")] = None,
    passages: Annotated[int, typer.Option(metavar="N", help="The most passages to read about a name.")] = 80,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="default, naist, patterns, pcnn or espresso.")
    ] = "default",
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="A classifier that `seedset train` wrote.")] = None,
    patterns: Annotated[Path | None, typer.Option(metavar="FILE", help="Patterns in RelationFactory's format.")] = None,
    reverb: Annotated[Path | None, typer.Option(metavar="FILE", help="ReVerb extractions for Espresso.")] = None,
    gazetteer: Gazetteer = None,
    format: Annotated[str, typer.Option(metavar="table|json|tac", help="How to print the answers.")] = "table",
    as_json: AsJson = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Find facts about a name, with evidence.

    For example: seedset ask "Ada Lovelace" parents date_of_birth
    """
    if (name is None) == (queries is None):
        raise SeedsetError('Give either a name, as in `seedset ask "Ada Lovelace"`, or --queries FILE.')
    if (format := format.lower()) not in _FORMATS:
        raise unknown("format", format, _FORMATS)
    options: dict[str, Any] = {"method": method, "threshold": threshold, "top": top, "passages": passages}
    files: dict[str, Any] = {"model": model, "patterns": patterns, "reverb": reverb, "gazetteer": gazetteer}
    with Workspace(workspace) as opened:
        if queries:
            answers = opened.ask_all(queries, **options, **files)
        else:
            answers = opened.ask(name or "", *slots or (), type=type, doc=doc, **options, **files)
    if format == "tac":
        from seedset.exports.tac import run_lines

        for line in run_lines(answers):
            print(line)
    elif as_json or format == "json" or queries or slots:
        show(answers, as_json or format == "json")
    elif answers:
        print_profile(answers)
    if not answers:
        note("No answers. A lower --threshold shows weaker ones.")


def print_profile(answers: list[Answer]) -> None:
    """One entity's answers by slot, each above the words that support it."""
    from seedset.facts.slots import SLOTS

    print(printable(answers[0].subject))
    heading = None
    for answer in answers:
        slot = SLOTS.get(answer.slot)
        if slot and slot.level not in (None, "specific") and not slot.reverse:
            continue  # The most specific place stands for its city, province and country.
        if answer.slot != heading:
            heading = answer.slot
            print(f"\n{printable((slot.short if slot else heading).replace('_', ' '))}")
        remarks = [
            f"{answer.confidence:.2f}",
            *[f"{answer.support} sources"] * (answer.support > 1),
            *["rival value"] * answer.rival,
        ]
        print(
            printable(f"  {answer.object} ({', '.join(remarks)})\n      {answer.evidence[0].place}: {_quote(answer)}")
        )


def _quote(answer: Answer) -> str:
    """The part of the best evidence that leads up to the answer."""
    text = one_line(answer.evidence[0].text)
    end = min(max(text.find(answer.object) + len(answer.object) + 25, _QUOTE), len(text))
    start = max(end - _QUOTE, 0)
    return "..." * (start > 0) + text[start:end] + "..." * (end < len(text))


@app.command()
def learn(
    relation: Annotated[str, typer.Argument(help="A name for the relation.")],
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV of subject,object, and label (yes or no) if you like.")
    ] = None,
    says: Annotated[str | None, typer.Option(metavar="TEXT", help='Such as "{subject} acquired {object}."')] = None,
    negatives: Annotated[
        Path | None, typer.Option("--not", metavar="FILE", help="A CSV of pairs that are not in the relation.")
    ] = None,
    subject: Annotated[str | None, typer.Option(metavar="LIST", help="A grown list that subjects come from.")] = None,
    object: Annotated[str | None, typer.Option(metavar="LIST", help="A grown list that objects come from.")] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many pairs to show.")] = 50,
    passages: Annotated[int, typer.Option(metavar="N", help="How many passages of a large workspace to read.")] = 500,
    method: Annotated[str | None, typer.Option(metavar="NAME", help="default or espresso.")] = None,
    as_json: AsJson = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Learn a relation of your own, and find its pairs.

    Give a few pairs, a sentence, or both. It is then a slot like any other, for `ask` and `extract`.
    """
    lists = {"subject": subject, "object": object}
    with Workspace(workspace) as opened:
        pairs = opened.learn(
            relation,
            examples or (),
            says=says,
            negatives=negatives or (),
            **lists,
            top=top,
            passages=passages,
            method=method,
        )
    show(pairs, as_json)
    if not pairs:
        note("No new pairs. Give more examples that the documents state, or describe the relation with --says.")


@app.command()
def extract(
    slots: Annotated[list[str] | None, typer.Argument(help="Slots and learned relations. With none, all.")] = None,
    threshold: Annotated[float | None, typer.Option(metavar="0..1", help="The least confidence.")] = None,
    gazetteer: Gazetteer = None,
    workers: Workers = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Find every fact in the workspace. It can be interrupted, and reads only what it has not read before."""
    with Workspace(workspace) as opened:
        facts = opened.extract(slots or (), threshold=threshold, gazetteer=gazetteer, workers=workers, ray=ray)
    show(facts, as_json)
    if not facts:
        note("No facts. A lower --threshold shows weaker ones.")
