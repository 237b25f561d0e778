"""Spotting candidate terms with no labels: names, titles, noun phrases and codes.

Each token becomes one letter, and regular expressions over those letters find the spans. Candidates may overlap: the
seeds decide later whether a list holds `jazz` or `jazz singer`.

    C capitalised   N noun   A adjective   V participle   G gerund   D number   Y year   x any other word
    o a small word of names (of, de, von)   t the   w a small word of titles   & and, or   s possessive
    - a hyphen inside a word   | the gap between sentences   , ( ) " ! : themselves   . other punctuation
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from seedset.arrays import ranges
from seedset.text import tagger
from seedset.text.tokens import Tokens

#: How a span was found, as bits: by the tagger, by its capitals, as a whole noun phrase, or as part of one.
NAME, CAPITALS, PHRASE, PART = 1, 2, 4, 8
NO_TYPE = len(tagger.NAME_TYPES)

_MAX_TOKENS, _MAX_CHARACTERS = 16, 150
_SMALL_WORDS = {
    "o": "of for de du des del della di da do dos la le von van der den bin ibn al upon",
    "t": "the",
    "w": "a an at by from in into on to with is",
    "&": "and or & nor und oder et ou y e och og eller и или",
    "s": "'s ’s",
    ",": ", ; 、 ，",
    '"': '" “ ” „ « »',
    "!": "! ?",
    **{mark: mark for mark in "():"},
}
_LETTER_OF = {word: letter for letter, words in _SMALL_WORDS.items() for word in words.split()}
_ENGLISH = "the of and to is was for with that it by are were from this has have be or he she they"
_QUANTIFIERS = "other such many several various same few own more most certain numerous including following"
_I = re.compile(r" ?I(['’]\w+)?")

_RUN = r"C(?:-[CNAVGDYx]|s?C){0,24}"
_CAPITALS = [
    re.compile(rule)
    for rule in (
        _RUN,  # Norvale Chemicals
        rf"{_RUN}[DY](?![-NA])|Y(?:-[DY])?{_RUN}",  # Apollo 11, 1996 Summer Olympics
        rf"{_RUN}(?:o[ot]?{_RUN})+",  # Bank of England
        rf"{_RUN}(?:[otw]{{1,2}}{_RUN})+",  # A Walk in the Park
        r"C(?<=,C)[CNAVGDYxotws-]{1,7}[CD](?=,C|,?&C)",  # ..., Songs about Rain, ...
        r'C(?<="C)[^"|,.()]{0,9}(?<![,.!])(?=[,.!]?")',  # "Hold me tight"
    )
]
_WORD = r"(?:[CNAVGDYx](?:-[CNAVGDYxotw&]){1,8}|[CNA]|(?<![CN])[GV])"
_PHRASE = re.compile(
    rf"(?=[CNAVGDY]|x-)(?:Y(?=C))?(?:{_WORD}(?:(?<=C)s)?){{0,6}}(?:[CNAVGDYx]-){{0,8}}N(?:-[CND])*(?!-)"
)
_BEFORE_HYPHEN = re.compile(r"N(?<!-N)(?=-[VAG])|C(?<!-C)(?=-[VA])")  # the drug in `zolpatide-induced`
_ITEM = r"t?M+(?:\([^()|]{0,12}\))?"
_SERIES = re.compile(rf"(?=[tM])(?<!M){_ITEM}(?:(?:,{_ITEM}){{0,60}},?&{_ITEM}|(?:,{_ITEM}){{2,60}})")


@dataclass(frozen=True)
class Spans:
    """Candidate terms, as ranges of tokens, in order."""

    first: np.ndarray
    stop: np.ndarray
    kind: np.ndarray  # NAME, CAPITALS, PHRASE and PART bits
    name_type: np.ndarray  # an index into tagger.NAME_TYPES, or NO_TYPE
    series: np.ndarray  # the first token of the coordination ("A, B and C") that it is an item of, or 0


def spot(tokens: Tokens) -> Spans:
    tags = tagger.tag(tokens)
    english = _is_english(tokens)
    letters = _letters(tokens, tags, english)
    line = letters.tobytes().decode("ascii")
    phrases = _matches(_PHRASE, line)
    verbal = np.isin(letters[phrases[:, 0]], _codes("VG")) & (letters[phrases[:, 0] + 1] != ord("-"))
    found = [
        (NAME, _names(tags, letters, english)),
        *((CAPITALS, _matches(rule, line)) for rule in _CAPITALS),
        (PHRASE, (phrases + np.outer(verbal, [1, 0]))[english[phrases[:, 0]]]),
        (PHRASE, _matches(_BEFORE_HYPHEN, line)),
        (PHRASE, np.flatnonzero(~english & (letters == ord("N")))[:, None] + [0, 1]),
        (PART, _parts(phrases, letters)),
    ]
    first, stop, kind = _merged(found, tokens)
    name_type = np.where(kind & NAME, tags.name_type[stop - 1], NO_TYPE).astype(np.uint8)
    return Spans(first, stop, kind, name_type, _series(first, stop, kind, letters))


def _codes(letters: str) -> list[int]:
    return list(letters.encode())


def _matches(rule: re.Pattern[str], line: str) -> np.ndarray:
    return np.fromiter(chain.from_iterable(map(re.Match.span, rule.finditer(line))), np.int64).reshape(-1, 2)


def _is_english(tokens: Tokens) -> np.ndarray:
    """Whether each token's text is English, which is all that the tagger knows. A very short text is taken to be."""
    texts = tokens.text + 1
    common = np.bincount(texts, tokens.one_of(_ENGLISH.split()))
    return (common >= 0.04 * (np.bincount(texts) - 20))[texts]


@lru_cache(maxsize=200_000)
def _letter(form: str) -> str:
    word = form.lstrip()
    if form in ("-", "‐", "‑", "–"):
        return "-"
    if not word or word in _LETTER_OF:
        return _LETTER_OF.get(word, "|")
    if not any(map(str.isalpha, word)):
        return "Y" if len(word) == 4 and word.isdigit() else "D" if word[0].isdigit() else "."
    return "x" if word == word.lower() else "C"


def _letters(tokens: Tokens, tags: tagger.Tags, english: np.ndarray) -> np.ndarray:
    letters = np.frombuffer("".join(map(_letter, tokens.forms)).encode(), np.uint8)[tokens.form]
    spaced = tokens.where(lambda form: form[:1] in ("", " "), np.roll(letters == ord("-"), 1))
    letters[np.roll(spaced, -1)] = ord(".")

    # The capital that opens a sentence says nothing, so there the tagger decides.
    opens = tokens.where(lambda form: form[2:] == form[2:].lower(), np.roll(np.isin(letters, _codes('|":')), 1))
    common = (tags.place == tagger.OUTSIDE) & (tags.part != tagger.PROPER)
    letters[(letters == ord("C")) & opens & np.where(english, common, np.roll(letters, -1) != ord("C"))] = ord("x")
    letters[tokens.where(_I.fullmatch, (letters == ord("C")) & common)] = ord("x")

    words = (letters == ord("x")) & ~tokens.one_of(_QUANTIFIERS.split())
    letters[words & english] = np.array(_codes("xNNAVGx"), np.uint8)[tags.part[words & english]]
    letters[tokens.where(lambda form: len(form.strip().encode()) > 3, words & ~english)] = ord("N")
    return letters


def _names(tags: tagger.Tags, letters: np.ndarray, english: np.ndarray) -> np.ndarray:
    """The tagger's names, less any small word, hyphen or open bracket that one starts or ends with."""
    marks = np.array(_codes("OBI"), np.uint8)[tags.place * english]
    spans = _matches(re.compile("[BI]I*"), marks.tobytes().decode("ascii"))
    for _ in range(2):
        spans[:, 0] += np.isin(letters[spans[:, 0]], _codes('otw&s-,()"!:.'))
        spans[:, 1] -= np.isin(letters[spans[:, 1] - 1], _codes('otw&-,(":.'))
    spans = spans[spans[:, 1] > spans[:, 0]]
    depth = np.cumsum(np.r_[0, (letters == ord("(")).astype(int) - (letters == ord(")"))])
    return spans[depth[spans[:, 0]] == depth[spans[:, 1]]]


def _parts(phrases: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """Within each phrase: every ending, and every beginning or run of one or two words that ends in a noun."""
    sizes = phrases[:, 1] - phrases[:, 0]
    stops = np.repeat(phrases[:, 1], sizes)
    firsts = ranges(*phrases.T)
    opens = (letters[firsts - 1] != ord("-")) & np.isin(letters[firsts], _codes("CNAGV"))
    opens &= (letters[firsts - 1] != ord("C")) | (letters[firsts] != ord("C"))
    firsts, stops = firsts[opens], stops[opens]
    parts = [np.c_[firsts, stops]]
    for size in (1, 2):
        inner = firsts[firsts + size < stops]
        inner = inner[(letters[inner + size - 1] == ord("N")) & (letters[inner + size] != ord("-"))]
        parts.append(np.c_[inner, inner + size])
    inner = ranges(phrases[:, 0], phrases[:, 1] - 1)
    beginnings = np.c_[np.repeat(phrases[:, 0], sizes - 1), inner + 1]
    return np.vstack([*parts, beginnings[(letters[inner] == ord("N")) & (letters[inner + 1] != ord("-"))]])


def _merged(found: list[tuple[int, np.ndarray]], tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each span of a fair length once, with the bits of every way that it was found."""
    first, stop = np.vstack([spans for _, spans in found]).T
    kinds = np.repeat([kind for kind, _ in found], [len(spans) for _, spans in found]).astype(np.uint8)
    characters = tokens.end[stop - 1] - tokens.start[first]
    fair = (stop > first) & (stop - first <= _MAX_TOKENS) & (characters > 0) & (characters <= _MAX_CHARACTERS)
    codes, inverse = np.unique((first * (_MAX_TOKENS + 1) + stop - first)[fair], return_inverse=True)
    kind = np.zeros(len(codes), np.uint8)
    np.bitwise_or.at(kind, inverse, kinds[fair])
    first, size = np.divmod(codes, _MAX_TOKENS + 1)
    return first, first + size, kind


def _series(first: np.ndarray, stop: np.ndarray, kind: np.ndarray, letters: np.ndarray) -> np.ndarray:
    whole = kind != PART
    size = len(letters) + 1
    covered = np.cumsum(np.bincount(first[whole], minlength=size) - np.bincount(stop[whole], minlength=size))[:-1] > 0
    marks = np.where(covered, ord("M"), letters).astype(np.uint8)
    series = _matches(_SERIES, marks.tobytes().decode("ascii"))
    if not len(series):
        return np.zeros_like(first)
    start, end = series[np.maximum(series[:, 0].searchsorted(first, "right") - 1, 0)].T
    # An item fills the place between two separators, though words may stand before the first and after the last.
    separators = np.cumsum(np.isin(marks, _codes(",&")))
    opens = ~covered[first - 1] | (separators[first] == separators[start])
    closes = ~covered[stop] | (separators[first] == separators[end - 1])
    item = (start <= first) & (stop <= end) & opens & closes & (letters[first - 1] != ord("("))
    return np.where(item, start, 0)
