"""Cutting a source into the stretches that the encoder reads at once."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, takewhile

from seedset.entities.anaphors import spot_anaphors
from seedset.store.sources import Source
from seedset.text.sentences import split_sentences

_LONGEST = 2200  # characters: about as many word pieces as the encoder has places for
_USUAL = 1100
_LONGEST_SENTENCE = 900
_OVERLAP = 200
_SPREAD = 20_000  # of a window of excerpts, with its blanks
_LEADING, _FOLLOWING = 2, 2  # the most sentences that pronouns tie to one, before it and after it

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Window:
    source: Source
    start: int
    text: str
    sentences: tuple[Range, ...]  # in the window's text

    @classmethod
    def of(cls, source: Source, sentences: Sequence[Range]) -> "Window":
        start, end = sentences[0][0], sentences[-1][1]
        return cls(source, start, source.text[start:end], tuple((a - start, b - start) for a, b in sentences))


def windows_of(source: Source) -> list[Window]:
    """Windows that end with a paragraph where they can. One that opens with a pronoun repeats what led up to it."""
    sentences = _sentences(source.text, 0, len(source.text))
    cuts = pairwise(_cuts(source.text, sentences))
    return [Window.of(source, sentences[_lead(source.text, sentences, first) : stop]) for first, stop in cuts]


class Excerpts:
    """Chosen sentences of a source. Only the paragraphs that hold them are ever split."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._paragraphs: dict[int, list[Range]] = {}
        self._chosen: set[Range] = set()

    def add(self, place: int, *, following: bool = False) -> list[Range]:
        """Choose the sentence at a place, with what its pronouns refer to, and return the sentences that are new.

        `following` adds the next ones too, if they go on with a pronoun.
        """
        text = self._source.text
        start, end = max(text.rfind("\n\n", 0, place), 0), text.find("\n\n", place) % (len(text) + 1)
        if start not in self._paragraphs:
            self._paragraphs[start] = _sentences(text, start, end)
        sentences = self._paragraphs[start]
        at = max(bisect_right(sentences, (place, end)) - 1, 0)
        after = takewhile(partial(_leans_back, text), sentences[at + 1 : at + 1 + _FOLLOWING * following])
        new = [s for s in (*sentences[_lead(text, sentences, at) : at + 1], *after) if s not in self._chosen]
        self._chosen.update(new)
        return new

    def windows(self) -> list[Window]:
        """The chosen sentences, several runs to a window with blanks between them.

        In one sentence alone, the encoder is too ready to see a relation.
        """
        source, windows, size = self._source, list[list[Range]](), 0
        for start, end in sorted(self._chosen):
            gap = not windows or bool(source.text[windows[-1][-1][1] : start].strip())
            if not windows or size + end - start > (_USUAL if gap else _LONGEST) or start - windows[-1][0][0] > _SPREAD:
                windows.append([])
                size = 0
            windows[-1].append((start, end))
            size += end - start
        return [_blanked(Window.of(source, sentences)) for sentences in windows]


def _blanked(window: Window) -> Window:
    """The window with whatever lies between its sentences made a paragraph break of the same length."""
    parts, at = [], 0
    for start, end in window.sentences:
        gap = window.text[at:start]
        parts += ["\n\n".ljust(len(gap))[: len(gap)] if gap.strip() else gap, window.text[start:end]]
        at = end
    return replace(window, text="".join(parts))


def _sentences(text: str, start: int, end: int) -> list[Range]:
    return [part for a, b in split_sentences(text[start:end]) for part in _parts(text, start + a, start + b)]


def _lead(text: str, sentences: list[Range], first: int) -> int:
    """The number of the sentence from which one must be read, for its pronouns to have something to refer to."""
    for _ in range(_LEADING):
        if first and _leans_back(text, sentences[first]):
            first -= 1
    return first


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
