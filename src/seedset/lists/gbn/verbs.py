"""`pretrain`, from users' files to a checkpoint."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from seedset.errors import SeedsetError, log
from seedset.lists.gbn import checkpoint
from seedset.lists.gbn import pretrain as pretraining
from seedset.lists.gbn.corpus import Corpus, tagged_corpus, unlabelled_corpora
from seedset.lists.gbn.encoder import Architecture, GBEncoder
from seedset.lists.gbn.features import feature_space
from seedset.models.encoder import load_encoder
from seedset.models.hub import DEFAULT_ENCODER
from seedset.readers.graphs import Graph, read_graph
from seedset.readers.tagged import read_tagged

_GRAPH_SENTENCES = 20_000  # A step reads a whole graph, so a long file is cut into several.


def pretrain(
    out: Path,
    *,
    tagged: Sequence[Path] = (),
    graphs: Sequence[Graph | Path] = (),
    encoder: str = DEFAULT_ENCODER,
    vectors: Path | None = None,
    steps: int = pretraining.Plan.steps,
    architecture: Architecture | None = None,
) -> None:
    """Pre-train a graph encoder on tagged files and unlabelled graphs, and write it to `out`.

    It goes on from the shipped encoder, unless that does not fit the features or an `architecture` is given.
    """
    if out.exists() and not _is_checkpoint(out):
        raise SeedsetError(f"{out} exists and is not a graph encoder, so it is left alone. Choose another --out.")
    corpora = [corpus for path in sorted(tagged) for corpus in _tagged_corpora(path)]
    for graph in sorted(graphs, key=lambda graph: graph if isinstance(graph, Path) else Path()):
        corpora += unlabelled_corpora(read_graph(graph) if isinstance(graph, Path) else graph)
    if not corpora:
        raise SeedsetError("There is nothing to pre-train on. Add documents, or give tagged files or a --graph.")
    space = feature_space(load_encoder(encoder), vectors)
    start: Architecture | GBEncoder = architecture or Architecture()
    if architecture is None:
        with suppress(checkpoint.OtherFeatures):
            start = checkpoint.load_checkpoint(None, space)
    log.info("Starting from %s.", "the shipped encoder" if isinstance(start, GBEncoder) else "random weights")
    pretraining.pretrain(corpora, space, out, start, pretraining.Plan(steps))


def _is_checkpoint(path: Path) -> bool:
    with suppress(SeedsetError):
        return bool(checkpoint.read(path))
    return False


def _tagged_corpora(path: Path) -> Iterator[Corpus]:
    sentences = [sentence for sentence in read_tagged(path) if sentence.mentions]
    parts = -(-len(sentences) // _GRAPH_SENTENCES)
    for part in range(parts):
        corpus = tagged_corpus(sentences[part * len(sentences) // parts : (part + 1) * len(sentences) // parts])
        if not corpus.types:
            raise SeedsetError(f"{path}: no pattern occurs twice, so there is no graph to learn from. Give more text.")
        yield corpus
