"""`pretrain`."""

from pathlib import Path
from typing import Annotated

import typer

from seedset.cli.common import DEFAULT_WORKSPACE, WorkspacePath, note
from seedset.models.hub import DEFAULT_ENCODER

app = typer.Typer()


@app.command()
def pretrain(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the encoder, for `grow --checkpoint`.")],
    tagged: Annotated[list[Path] | None, typer.Argument(help="Tagged text: CoNLL, CoNLL-U or DocRED files.")] = None,
    graph: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="An unlabelled graph. Repeatable.")] = None,
    documents: Annotated[bool, typer.Option("--documents", help="Learn from the workspace as well as files.")] = False,
    encoder: Annotated[str | None, typer.Option(metavar="MODEL", help="Features from another text model.")] = None,
    vectors: Annotated[Path | None, typer.Option(metavar="FILE", help="Features from GloVe or word2vec.")] = None,
    steps: Annotated[int, typer.Option(min=1, metavar="N", help="Training steps, each over one graph.")] = 240,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Do not start from the shipped encoder.")
    ] = False,
    layers: Annotated[
        int | None, typer.Option(min=1, max=8, metavar="N", help="Layers (3). Starts from scratch.")
    ] = None,
    paths: Annotated[
        int | None,
        typer.Option(min=1, metavar="M", help="Paths that an augmented link needs (2). Starts from scratch."),
    ] = None,
    hops: Annotated[
        int | None,
        typer.Option(min=1, max=6, metavar="K", help="The most hops of such a path (2). Starts from scratch."),
    ] = None,
    workspace: WorkspacePath = DEFAULT_WORKSPACE,
) -> None:
    """Pre-train the graph encoder of `grow --method gbn`.

    It learns from the files given or, with none, from the workspace. Repeat a command that was cut short to resume it.
    """
    from seedset.lists.gbn import verbs
    from seedset.lists.gbn.encoder import Architecture
    from seedset.readers.graphs import Graph
    from seedset.workspace import Workspace

    graphs: list[Graph | Path] = [*(graph or ())]
    if documents or not (tagged or graph):
        with Workspace(workspace) as opened:
            graphs.append(opened.graph())
            encoder = encoder or opened.encoder
    shape = {name: value for name, value in {"layers": layers, "paths": paths, "hops": hops}.items() if value}
    verbs.pretrain(
        out,
        tagged=tagged or (),
        graphs=graphs,
        encoder=encoder or DEFAULT_ENCODER,
        vectors=vectors,
        steps=steps,
        architecture=Architecture(global_sight=True, **shape) if shape or from_scratch else None,
    )
    note(f"Saved the encoder. Use it with: seedset grow --method gbn --checkpoint {out}")
