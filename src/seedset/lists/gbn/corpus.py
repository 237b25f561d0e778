"""Graphs to pre-train on, and how tagged text becomes one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from seedset.readers.graphs import SLOT, Graph
from seedset.readers.tagged import TaggedSentence

_WINDOW = 4
_MIN_COUNT = 2


@dataclass(frozen=True)
class Corpus:
    """For tagged text, `types` holds the share of each entity's mentions that have each type."""

    graph: Graph
    types: Mapping[str, np.ndarray] = field(default_factory=dict)


def unlabelled_corpora(graph: Graph, links: int = 200_000) -> Iterator[Corpus]:
    """The graph in parts of about this many links, as a step reads a whole one. A part keeps its shared patterns."""
    parts = -(-graph.links.nnz // links)
    for part in range(parts):
        matrix = graph.links[part::parts]
        columns = np.flatnonzero((matrix > 0).sum(0) >= min(parts, 2))
        if len(columns):
            yield Corpus(Graph(graph.entities[part::parts], [graph.patterns[at] for at in columns], matrix[:, columns]))


def tagged_corpus(sentences: Iterable[TaggedSentence]) -> Corpus:
    """Link each entity to the 1 to 4 tokens on its left, its right or both sides, where those occur at least twice."""
    links: Counter[tuple[str, str]] = Counter()
    seen: Counter[str] = Counter()
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for start, end, kind in sentence.mentions:
            name = " ".join(sentence.tokens[start:end])
            patterns = list(_patterns(sentence.tokens, start, end))
            types[name][kind] += 1
            seen.update(patterns)
            links.update((name, pattern) for pattern in patterns)
    graph = Graph.from_links((*link, count) for link, count in links.items() if seen[link[1]] >= _MIN_COUNT)
    kinds = sorted({kind for counts in types.values() for kind in counts})
    shares = [[types[name][kind] / types[name].total() for kind in kinds] for name in graph.entities]
    return Corpus(graph, dict(zip(graph.entities, np.array(shares, np.float32), strict=True)))


def _patterns(tokens: list[str], start: int, end: int) -> Iterator[str]:
    for first in range(max(start - _WINDOW, 0), start + 1):
        for last in range(end, min(end + _WINDOW, len(tokens)) + 1):
            if (first, last) != (start, end):
                yield " ".join([*tokens[first:start], SLOT, *tokens[end:last]])
