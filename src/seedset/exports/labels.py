"""The lists as labels: patterns for spaCy's EntityRuler, and the documents weakly labelled as CoNLL or a DocBin."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from typing import Any, NamedTuple

from seedset.errors import SeedsetError
from seedset.exports.contents import Contents
from seedset.exports.tagging import CASES, LOWER, MIXED, UPPER, Tagger, Words, token_spans
from seedset.progress import progress
from seedset.store import sources
from seedset.store.sources import Source
from seedset.text.sentences import split_sentences

_CASE_TESTS = {LOWER: {"IS_LOWER": True}, UPPER: {"IS_UPPER": True}, MIXED: {"IS_LOWER": False, "IS_UPPER": False}}
_LINE_BREAK = {"IS_SPACE": True, "OP": "?"}
_MOST_STOPS = 4


def write_patterns(contents: Contents, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        for words, owners in sorted(Tagger(contents.terms).owners.items()):
            any_case = len(words) > 1 or (len(owners) == len(CASES) and len(set(owners.values())) == 1)
            for case, row in {MIXED: owners[MIXED]}.items() if any_case else owners.items():
                for tokens in _tokenizations(words):
                    pattern: list[Any] = [part for token in tokens for part in (_LINE_BREAK, {"LOWER": token})][1:]
                    pattern[0] = pattern[0] | ({} if any_case else _CASE_TESTS[case])
                    file.write(json.dumps({"label": row.list, "pattern": pattern, "id": row.term}) + "\n")


def _tokenizations(words: Words) -> Iterator[list[str]]:
    """spaCy leaves the full stop on an initial or an abbreviation that it knows, even at a sentence's end."""
    stops = [at for at, word in enumerate(words) if at and word == "." and words[at - 1] != "."][:_MOST_STOPS]
    for joined in product(*([None, at] for at in stops)):
        tokens = [word + "." * (at + 1 in joined) for at, word in enumerate(words) if at not in joined]
        yield tokens
        if len(tokens[-1]) == 1 and tokens[-1].isalpha():
            yield [*tokens[:-1], tokens[-1] + "."]


class _Labelled(NamedTuple):
    source: Source
    spans: list[tuple[int, int]]  # of its tokens
    labels: list[str]  # IOB2
    sentences: list[int]  # the first token of each


def _labelled(contents: Contents) -> Iterator[_Labelled]:
    tagger = Tagger(contents.terms)
    with progress("Labelling", len(sources.distinct(contents.db))) as advance:
        for source in contents.documents():
            spans = token_spans(source.text)
            starts, labels = [start for start, _ in spans], ["O"] * len(spans)
            for tag in tagger.tags(source.text, spans):
                first, stop = bisect_left(starts, tag.start), bisect_left(starts, tag.end)
                labels[first:stop] = [f"B-{tag.list}", *[f"I-{tag.list}"] * (stop - first - 1)]
            firsts = {0, *(bisect_left(starts, start) for start, _ in split_sentences(source.text))}
            yield _Labelled(
                source, spans, labels, sorted(at for at in firsts if at < len(spans) and labels[at][0] != "I")
            )
            advance(1)


def write_conll(contents: Contents, out: Path) -> None:
    with out.open("w", encoding="utf-8", newline="\n") as file:
        for source, spans, labels, sentences in _labelled(contents):
            rows = [(source.text[start:end], label) for (start, end), label in zip(spans, labels, strict=True)]
            file.write("-DOCSTART- -X- O O\n\n")
            for first, stop in pairwise([*sentences, len(rows)]):
                lines = [f"{word}\t{label.replace(' ', '_')}\n" for word, label in rows[first:stop] if word.split()]
                file.write("".join(lines) + "\n")


def write_docbin(contents: Contents, out: Path) -> None:
    try:
        from spacy.tokens import Doc, DocBin
        from spacy.vocab import Vocab
    except ImportError as error:
        raise SeedsetError("A docbin export needs spaCy. Install it with: pip install 'seedset[spacy]'") from error

    vocab, docs = Vocab(), DocBin(["ENT_IOB", "ENT_TYPE", "SENT_START"], store_user_data=True)
    for labelled in _labelled(contents):
        words, spaces, labels, opens = map(list, zip(*_with_white_space(labelled), strict=True))
        docs.add(Doc(vocab, words, spaces, ents=labels, sent_starts=opens, user_data={"id": labelled.source.doc}))
    docs.to_disk(out)


def _with_white_space(labelled: _Labelled) -> Iterator[tuple[Any, ...]]:
    """spaCy's tokens: any white space but one space after a word is a token too, so that offsets stay the same."""
    source, spans, labels, sentences = labelled
    text, opens = source.text, set(sentences[1:])
    if lead := text[: spans[0][0] if spans else None]:
        yield lead, False, "O", True
    for at, ((start, end), (following, _)) in enumerate(pairwise([*spans, (len(text), 0)])):
        gap = text[end:following]
        yield text[start:end], gap.startswith(" "), labels[at], at in opens or start == 0
        if rest := gap.removeprefix(" "):
            inside = at + 1 < len(labels) and labels[at + 1][0] == "I"
            yield rest, False, labels[at + 1] if inside else "O", False
