"""The lists as labels: patterns for spaCy's EntityRuler, and the documents weakly labelled as CoNLL."""

import json
from bisect import bisect_left
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from seedset.exports.contents import Contents
from seedset.exports.tagging import CASES, LOWER, MIXED, UPPER, Mention, Tagger, Words, offsets, split_tokens
from seedset.progress import progress
from seedset.store import sources
from seedset.text.sentences import split_sentences

Encoded = TypeVar("Encoded")

_SHARD = 2_000_000  # characters
_CASE_TESTS = {LOWER: {"IS_LOWER": True}, UPPER: {"IS_UPPER": True}, MIXED: {"IS_LOWER": False, "IS_UPPER": False}}
_LINE_BREAK = {"IS_SPACE": True, "OP": "?"}
_MOST_STOPS = 4


def write_patterns(contents: Contents, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        for words, owners in sorted(Tagger(contents.terms).owners.items()):
            any_case = len(words) > 1 or (len(owners) == len(CASES) and len(set(owners.values())) == 1)
            for case, owner in {MIXED: owners[MIXED]}.items() if any_case else owners.items():
                for tokens in _tokenizations(words):
                    pattern: list[Any] = [part for token in tokens for part in (_LINE_BREAK, {"LOWER": token})][1:]
                    pattern[0] = pattern[0] | ({} if any_case else _CASE_TESTS[case])
                    file.write(json.dumps({"label": owner.list, "pattern": pattern, "id": owner.term}) + "\n")


def _tokenizations(words: Words) -> Iterator[list[str]]:
    """spaCy leaves the full stop on an initial or an abbreviation that it knows, even at a sentence's end."""
    stops = [at for at, word in enumerate(words) if at and word == "." and words[at - 1] != "."][:_MOST_STOPS]
    for joined in product(*([None, at] for at in stops)):
        tokens = [word + "." * (at + 1 in joined) for at, word in enumerate(words) if at not in joined]
        yield tokens
        if len(tokens[-1]) == 1 and tokens[-1].isalpha():
            yield [*tokens[:-1], tokens[-1] + "."]


class Labelled(NamedTuple):
    tokens: list[str]  # of `split_tokens`
    mentions: list[Mention]
    sentences: list[int]  # the first token of each


def labelled_shards(
    contents: Contents, encode: Callable[[Iterable[Labelled]], Encoded]
) -> Generator[tuple[list[str], Encoded], None, None]:
    """Each shard's documents by name, and what `encode` makes of them in a worker. Few shards are held at a time."""
    from seedset.workers import map_shards

    documents = contents.documents()
    work = partial(_label_shard, Tagger(contents.terms), encode)
    runs = sources.in_shards(contents.db, documents, _SHARD)
    texts = (([documents[source.id] for source in run], [source.text for source in run]) for run in runs)
    with (
        progress("Labelling", len(documents)) as advance,
        closing(map_shards(work, texts)) as shards,
    ):
        for names, encoded in shards:
            yield names, encoded
            advance(len(names))


def _label_shard(tagger: Tagger, encode: Callable[[Iterable[Labelled]], Encoded], texts: list[str]) -> Encoded:
    return encode(_labelled(tagger, text) for text in texts)


def _labelled(tagger: Tagger, text: str) -> Labelled:
    """No sentence starts inside a mention."""
    tokens = split_tokens(text)
    starts, mentions = offsets(tokens), tagger.mentions(tokens)
    firsts = {0, *(bisect_left(starts, start) for start, _ in split_sentences(text)[1:])} - {len(tokens)}
    inside = (at for first, stop, _ in mentions for at in range(first + 1, stop))
    return Labelled(tokens, mentions, sorted(firsts.difference(inside)))


def write_conll(contents: Contents, out: Path) -> None:
    with out.open("wb") as file, closing(labelled_shards(contents, _as_conll)) as shards:
        file.writelines(lines for _, lines in shards)


def _as_conll(documents: Iterable[Labelled]) -> bytes:
    parts = []
    for tokens, mentions, sentences in documents:
        lines = [word and word + "\tO\n" for word in map(str.rstrip, tokens)]
        for first, stop, owner in mentions:
            for at in (at for at in range(first, stop) if lines[at]):
                lines[at] = f"{tokens[at].rstrip()}\t{'B' if at == first else 'I'}-{owner.list.replace(' ', '_')}\n"
        for first in sentences[1:]:
            lines[first - 1] += "\n"
        parts.append(f"-DOCSTART- -X- O O\n\n{''.join(lines)}\n".encode())
    return b"".join(parts)
