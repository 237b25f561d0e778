"""`train` and `classify`."""

from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import AsJson, note, show
from seedset.models.hub import DEFAULT_ENCODER

app = typer.Typer()


@app.command()
def train(
    labelled: Annotated[Path, typer.Argument(help="Labelled sentences: JSON Lines, or Angeli's CSV.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to save the classifier in.")],
    dev: Annotated[Path | None, typer.Option(metavar="FILE", help="Sentences to calibrate and measure on.")] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="transformer or pcnn.")] = "transformer",
    binary: Annotated[bool, typer.Option("--binary", help="One yes-or-no classifier for each relation.")] = False,
    encoder: Annotated[
        str, typer.Option(metavar="MODEL", help="The hub model or folder to start from.")
    ] = DEFAULT_ENCODER,
    epochs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Passes over the sentences.")] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The random seed.")] = 0,
) -> None:
    """Train a relation classifier on labelled sentences."""
    from seedset.facts.classifiers import verbs

    verbs.train(labelled, out, dev=dev, method=method, binary=binary, encoder=encoder, epochs=epochs, seed=seed)
    note(f"Saved the classifier in {out}.")


@app.command()
def classify(
    sentences: Annotated[Path, typer.Argument(help="Sentences with two marked arguments.")],
    model: Annotated[Path, typer.Option(metavar="DIR", help="A folder that `seedset train` wrote.")],
    as_json: AsJson = False,
) -> None:
    """Name the relation between the two arguments of each sentence."""
    from seedset.facts.classifiers import verbs

    show(verbs.classify(sentences, model), as_json)
