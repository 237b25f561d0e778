"""Cutting a source into the stretches that the encoder reads at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from seedset.entities.anaphors import spot_anaphors
from seedset.store.sources import Source
from seedset.text.sentences import split_sentences

_LONGEST = 2200  # characters: about as many word pieces as the encoder has places for
_USUAL = 1100
_LONGEST_SENTENCE = 900
_OVERLAP = 200

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Window:
    source: Source
    start: int
    text: str
    sentences: tuple[Range, ...]  # in the window's text


def windows_of(source: Source) -> list[Window]:
    """Windows that end with a paragraph where they can. One that opens with a pronoun repeats what led up to it."""
    text = source.text
    sentences = [part for sentence in split_sentences(text) for part in _parts(text, *sentence)]
    windows = []
    for first, stop in pairwise(_cuts(text, sentences)):
        for _ in range(2):
            if first and _leans_back(text, sentences[first]):
                first -= 1
        start, end = sentences[first][0], sentences[stop - 1][1]
        inner = tuple((left - start, right - start) for left, right in sentences[first:stop])
        windows.append(Window(source, start, text[start:end], inner))
    return windows


def _cuts(text: str, sentences: list[Range]) -> Iterator[int]:
    """The numbers of the sentences that open windows, and then the number of sentences."""
    first = 0
    while first < len(sentences):
        yield first
        start, stop = sentences[first][0], first + 1
        if sentences[-1][1] - start <= _LONGEST:
            break
        while sentences[stop][1] - start <= _LONGEST - 2 * _OVERLAP:
            long_enough = sentences[stop - 1][1] - start >= _USUAL
            gap = text[sentences[stop - 1][1] : sentences[stop][0]]
            if long_enough and ("\n" in gap or sentences[-1][1] - start < 2 * _USUAL + 600):
                break
            stop += 1
        first = stop
    yield len(sentences)


def _leans_back(text: str, sentence: Range) -> bool:
    return any(anaphor.start < 40 for anaphor in spot_anaphors(text[slice(*sentence)]))


def _parts(text: str, start: int, end: int) -> Iterator[Range]:
    """A sentence, or a run of text with no sentence ends in parts, the last of which is never a scrap."""
    while end - start > _LONGEST_SENTENCE:
        limit = min(start + _LONGEST_SENTENCE, end - _OVERLAP)
        # Between two lower-case words if possible, so that no name is cut.
        gaps = [
            gap
            for pattern in (r"\s+", r"(?<=[a-z,;])\s+(?=[a-z])", r"[^\S\n]*\n\s*")
            for gap in re.compile(pattern).finditer(text, start + _LONGEST_SENTENCE // 2, limit)
        ]
        cut, following = gaps[-1].span() if gaps else (limit, limit)
        yield start, cut
        start = following
    yield start, end
