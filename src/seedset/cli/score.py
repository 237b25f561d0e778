"""`score`."""

from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import AsJson, show
from seedset.errors import SeedsetError

app = typer.Typer()


@app.command()
def score(
    run: Annotated[Path, typer.Argument(help="What grow, ask, learn or extract printed with --json, or a TAC run.")],
    gold: Annotated[
        Path, typer.Option(metavar="FILE", help="A table of list,term or of subject,object, or TAC's assessments.")
    ],
    at: Annotated[list[int] | None, typer.Option(min=1, metavar="K", help="Lists: give P@K. Repeatable.")] = None,
    seeds: Annotated[Path | None, typer.Option(metavar="FILE", help="Lists: the seeds, which are no finds.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Lists: let case and punctuation count.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Lists: draw precision against throughput.")] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="TAC: the LDC queries.")] = None,
    as_json: AsJson = False,
) -> None:
    """Score lists, facts or a TAC run against the right answers."""
    if queries is None and _holds_lists(run):
        from seedset.scoring import lists

        show(lists.score_lists(run, gold, at=at or (), seeds=seeds, exact=exact, plot=plot), as_json)
    elif at or seeds or exact or plot:
        raise SeedsetError(f"--at, --seeds, --exact and --plot are for lists, and {run} holds none. Leave them out.")
    elif queries is None:
        from seedset.scoring import facts

        show(facts.score_facts(run, gold), as_json)
    else:
        from seedset.scoring import tac

        scores = tac.score_run(run, gold, queries)
        if as_json:
            show(scores, as_json)
        else:
            print(tac.summary(scores))


def _holds_lists(run: Path) -> bool:
    from seedset.readers.files import read_jsonl, read_text

    if not read_text(run).lstrip().startswith("{"):
        raise SeedsetError(f"{run} holds no JSON Lines. Save a command's --json output; for a TAC run, give --queries.")
    return "term" in next(read_jsonl(run))[1]
