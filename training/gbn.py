"""Pre-train the shipped graph encoder: python training/gbn.py --data DIR

DIR holds training/wikigold.conll.xz, training/gum.conllu.xz, training/redocred-dev.jsonl.xz, and Wikipedia articles
as JSON Lines in cases/lists-wikipedia/docs/. docs/gbn.md gives their sources.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from seedset.lists.gbn.checkpoint import SHIPPED
from seedset.lists.gbn.corpus import Corpus, tagged_corpus
from seedset.lists.gbn.encoder import Architecture
from seedset.lists.gbn.features import feature_space
from seedset.lists.gbn.pretrain import Plan, pretrain
from seedset.models.encoder import load_encoder
from seedset.readers.files import read_jsonl
from seedset.readers.graphs import SLOT, Graph
from seedset.readers.tagged import Mention, TaggedSentence, read_tagged

TAGGED = "wikigold.conll.xz", "gum.conllu.xz", "redocred-dev.jsonl.xz"
NUMERIC = {"time", "num"}
GRAPHS, ARTICLES, CHARACTERS = 6, 400, 9000  # Unlabelled graphs, the articles in each, and how much of an article.

_TOKEN = re.compile(r"(?:[A-Z]\.){2,}|(?:Mr|Mrs|Dr|St|Inc|Co|Corp)\.|\w+(?:-\w+)*|['’]s\b|\S")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{3}[.!?])\s+(?=[A-Z])|\n+")


def corpora(data: Path) -> list[Corpus]:
    tagged = [tagged_corpus(map(_without_numbers, read_tagged(data / "training" / name))) for name in TAGGED]
    articles: list[str] = []
    for path in sorted((data / "cases/lists-wikipedia/docs").iterdir()):
        if len(articles) < GRAPHS * ARTICLES:
            articles += [record["text"][:CHARACTERS] for _, record in read_jsonl(path)]
    return tagged + [_unlabelled(articles[first::GRAPHS][:ARTICLES]) for first in range(GRAPHS)]


def _without_numbers(sentence: TaggedSentence) -> TaggedSentence:
    return replace(sentence, mentions=[mention for mention in sentence.mentions if mention.type.lower() not in NUMERIC])


def _unlabelled(articles: list[str]) -> Corpus:
    """The well-linked core of a graph of capitalised names, less the patterns made only of the commonest words."""
    sentences = [sentence for article in articles for sentence in _capitalised(article)]
    words = Counter(token.lower() for sentence in sentences for token in sentence.tokens)
    common = {SLOT.lower(), *dict(words.most_common(30))}
    graph = tagged_corpus(sentences).graph
    linked = graph.links > 0
    telling = np.array([not common.issuperset(pattern.lower().split()) for pattern in graph.patterns])
    rows = np.flatnonzero(linked[:, telling & (linked.sum(0) >= 2)].sum(1) >= 3)
    columns = np.flatnonzero(telling & (linked[rows].sum(0) >= 2))
    entities, patterns = [graph.entities[row] for row in rows], [graph.patterns[column] for column in columns]
    return Corpus(Graph(entities, patterns, graph.links[rows][:, columns]))


def _capitalised(article: str) -> Iterator[TaggedSentence]:
    """Runs of capitalised words stand for mentions, so that the weights owe nothing to any tagger."""
    for sentence in _SENTENCE_END.split(article):
        if 6 < len(tokens := _TOKEN.findall(sentence)) < 80:
            shape = "".join(
                "N" if word[0].isupper() else "o" if word in ("of", "de", "van", "von") else "x" for word in tokens
            )
            runs = (run.span() for run in re.finditer("N+(?:oN+)?", shape))
            yield TaggedSentence(tokens, [Mention(start, end, "") for start, end in runs if start and end - start < 7])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    args = parser.parse_args()
    pretrain(corpora(args.data), feature_space(load_encoder()), args.out, Architecture(), Plan())


if __name__ == "__main__":
    main()
