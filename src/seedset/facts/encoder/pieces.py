"""A passage as word pieces, and the spans and pair features that the network takes with them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from seedset.entities.anaphors import REFERS_TO, spot_anaphors
from seedset.models.hub import fetch

BASE_MODEL = "intfloat/e5-small-v2"
MAX_PIECES = 512
TYPES = ("per", "org", "gpe", "misc", "date", "number")
KINDS = ("name", *REFERS_TO)
OUTSIDE, BEGIN, INSIDE = range(3)

_PLAIN = str.maketrans("–—‒−‐‑“”„‘’", '------"""\'\'')
_NO_NAME = re.compile(r"\W*(?:[Tt]he|[Aa]n?|of|and|s)?\W*")
_LINKS = ("of", "for", "and", "the", "de", "-", "&", ",")
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 90, 160])
SHAPES = 10
DISTANCES = 2 * len(_STEPS) + 1
#: How many values each of a pair's features takes; see `pair_features`.
PAIR_FEATURES = (DISTANCES, DISTANCES, DISTANCES, 5, 2, 2, 2, 4, 4)


class Span(NamedTuple):
    first: int  # pieces, both inclusive
    last: int
    kind: str = "name"


@cache
def tokenizer() -> Tokenizer:
    loaded = Tokenizer.from_file(str(fetch(BASE_MODEL) / "tokenizer.json"))
    loaded.no_padding()
    loaded.no_truncation()
    return loaded


@dataclass(frozen=True, slots=True)
class Pieces:
    """Every array has one row for each piece, with [CLS] first and [SEP] last."""

    text: str
    ids: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    opens_word: np.ndarray
    sentence: np.ndarray
    shapes: np.ndarray  # the case that the vocabulary drops, and whether a sentence starts here

    @classmethod
    def of(cls, text: str, sentence_starts: Sequence[int]) -> "Pieces":
        encoding = tokenizer().encode(text.translate(_PLAIN))
        starts, ends = np.array(encoding.offsets).T
        starts[-1] = ends[-1] = len(text)
        opens_word = np.array([not token.startswith("##") for token in encoding.tokens])
        sentence = np.maximum(np.searchsorted(sentence_starts, starts, "right") - 1, 0)
        opens_sentence = np.diff(sentence, prepend=0) > 0
        opens_sentence[1] = True
        shapes = np.array([_shape(text[start:end]) for start, end in zip(starts, ends, strict=True)])
        return cls(text, np.array(encoding.ids), starts, ends, opens_word, sentence, 2 * shapes + opens_sentence)

    def span(self, start: int, end: int, kind: str = "name") -> Span:
        """The pieces that a stretch of the text touches."""
        first = min(max(int(np.searchsorted(self.ends, start, "right")), 1), len(self.ids) - 1)
        return Span(first, max(first, int(np.searchsorted(self.starts, end, "left")) - 1), kind)

    def place(self, span: Span) -> tuple[int, int]:
        return int(self.starts[span.first]), int(self.ends[span.last])

    def names(self, tags: np.ndarray) -> list[Span]:
        """The spans that [piece, tag] probabilities mark. A word goes by its first piece."""
        words = np.flatnonzero(self.opens_word)[1:]
        chosen = tags[words[:-1]]
        named = chosen[:, OUTSIDE] < 0.5
        follows = np.append(False, named[:-1] & (np.diff(self.sentence[words[:-1]]) == 0))[: len(named)]
        continues = named & follows & (chosen[:, INSIDE] > chosen[:, BEGIN])
        firsts = np.flatnonzero(named & ~continues)
        lasts = np.flatnonzero(named & ~np.append(continues[1:], False))
        spans = [Span(int(words[a]), int(words[b + 1]) - 1) for a, b in zip(firsts, lasts, strict=True)]
        return [
            span
            for span in self._uncoordinated(self._mended(spans))
            if not _NO_NAME.fullmatch(self.text, *self.place(span))
        ]

    def _mended(self, spans: list[Span]) -> list[Span]:
        """No name ends in "of": it runs on into the next one, or else it ends a word sooner."""
        mended: list[Span] = []
        for span in reversed(spans):
            if (
                span.last > span.first
                and self.opens_word[span.last]
                and self._between(span.last - 1, span.last + 1) in _LINKS
            ):
                runs_on = mended and self._between(span.last, mended[-1].first) in ("", "the")
                span = span._replace(last=mended.pop().last if runs_on else span.last - 1)
            mended.append(span)
        return mended[::-1]

    def _uncoordinated(self, spans: list[Span]) -> Iterator[Span]:
        """Split "Dorvex and Quillon" into two names where the passage also has each alone."""
        alone = {self._between(span.first - 1, span.last + 1) for span in spans}
        for span in spans:
            for at in range(span.first + 1, span.last):
                halves = {self._between(span.first - 1, at), self._between(at, span.last + 1)}
                if halves <= alone and self._between(at - 1, at + 1) in ("and", "or", "&", "vs", "versus"):
                    yield from (Span(span.first, at - 1), Span(at + 1, span.last))
                    break
            else:
                yield span

    def _between(self, left: int, right: int) -> str:
        return self.text[self.ends[left] : self.starts[right]].strip()

    def with_anaphors(self, names: Iterable[Span]) -> list[Span]:
        """The names and the anaphors outside them, in order."""
        return merge_spans(names, (self.span(*anaphor) for anaphor in spot_anaphors(self.text)))


def merge_spans(preferred: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The preferred spans, and the others that overlap none of them, in order."""
    kept = set(preferred)
    taken = {piece for span in kept for piece in range(span.first, span.last + 1)}
    return sorted(kept | {span for span in others if taken.isdisjoint(range(span.first, span.last + 1))})


def _shape(piece: str) -> int:
    if piece.islower():
        return 0
    if piece.isupper():
        return 1 if len(piece) > 1 else 2
    return 2 if piece.istitle() else 3 if piece.lower() != piece else 4


def bucket(distances: np.ndarray) -> np.ndarray:
    """Signed distances on a roughly logarithmic scale, from 0 to DISTANCES - 1."""
    return len(_STEPS) + np.sign(distances) * np.searchsorted(_STEPS, np.abs(distances), "right")


def pair_features(pieces: Pieces, spans: Sequence[Span]) -> np.ndarray:
    """[span, span, feature]: how far apart two spans are, how alike their words, and how early each comes."""
    first, last = np.array([span[:2] for span in spans]).T
    order = np.arange(len(spans))
    gap = np.maximum(first[None] - last[:, None], 0) - np.maximum(first[:, None] - last[None], 0)
    sentence = pieces.sentence[first]

    spellings = [pieces.text[slice(*pieces.place(span))] for span in spans]
    words = [_words(spelling, span.kind) for spelling, span in zip(spellings, spans, strict=True)]
    vocabulary = {word: number for number, word in enumerate({word for some in words for word in some})}
    has = np.zeros((len(spans), len(vocabulary)), np.float32)
    for row, some in enumerate(words):
        has[row, [vocabulary[word] for word in some]] = 1
    shared = has @ has.T
    within = shared == has.sum(1)[:, None]
    overlap = (shared > 0) * (1 + within + 2 * within.T)

    initials = np.array(["".join(filter(str.isupper, spelling)) for spelling in spellings])
    acronym = (initials[:, None] == initials[None]) & (np.char.str_len(initials) > 1)
    opening, closing = (np.array([some[at] for some in words]) for at in (0, -1))
    prominence = 2 * (order == 0) + (np.diff(sentence, prepend=-1) > 0)
    columns = (
        bucket(gap),
        bucket(order[None] - order[:, None]),
        bucket(sentence[None] - sentence[:, None]),
        overlap,
        opening[:, None] == opening[None],
        closing[:, None] == closing[None],
        acronym,
        prominence[:, None],
        prominence[None],
    )
    return np.stack(np.broadcast_arrays(*columns), -1) + np.cumsum((0, *PAIR_FEATURES[:-1]))


def _words(spelling: str, kind: str) -> list[str]:
    if kind in ("he", "she", "it", "they"):
        return [kind]
    words = "".join(letter if letter.isalnum() else " " for letter in spelling.lower()).split()
    return [word for word in words if word not in ("the", "this", "of", "and")] or [spelling]
