"""The words between two mentions, as the patterns that Espresso counts. They are in the notation of pattern files."""

from collections.abc import Iterator
from typing import NamedTuple

from seedset.facts.patterns.matching import Sentence
from seedset.facts.records import Mention

_LONGEST = 8  # words between the arguments
_KEPT = 3  # words that stay when a wildcard takes the place of the others
_SPELLED_OUT = ("title", "religion", "politics")  # "chairman of" tells more than "<title> of"


class Context(NamedTuple):
    subject: Mention
    object: Mention
    patterns: tuple[str, ...]  # such as "$ARG1 was born on <date> in $ARG2", where $ARG1 is the subject


def contexts(sentence: Sentence) -> Iterator[Context]:
    """Every two nearby mentions of different things, each way round."""
    spans = sentence.arguments
    general = {
        start: (f"<{mention.type}>", end)
        for mention, (start, end) in spans.items()
        if mention.form != "pronoun" and mention.type not in _SPELLED_OUT and end > start
    }
    ordered = sorted(spans, key=lambda mention: mention.start)
    for number, first in enumerate(ordered):
        for second in ordered[number + 1 : number + 1 + 3 * _LONGEST]:
            if second.start >= first.end and first.entity != second.entity:
                start, at = spans[first]
                owner, words = start == at, list[str]()
                while at < spans[second][0] and len(words) <= _LONGEST:
                    word, at = general.get(at) or (sentence.words[at], at + 1)
                    words.append(word)
                if owner and words:
                    words[0] = "'s"
                if middles := _middles(words):
                    yield Context(first, second, tuple(f"$ARG1{middle}$ARG2" for middle in middles))
                    yield Context(second, first, tuple(f"$ARG2{middle}$ARG1" for middle in middles))


def _middles(words: list[str]) -> list[str]:
    if len(words) > _LONGEST:
        return []
    forms = [words]
    if _KEPT < len(words) <= _KEPT + 4 and any(len(word) > 3 and word.isalpha() for word in words[-_KEPT:]):
        forms.append(["*", *words[-_KEPT:]])
    return [" ".join(["", *form, ""]) for form in forms]
