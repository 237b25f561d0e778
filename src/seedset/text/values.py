"""Mentions that rules can type: dates, ages, numbers, URLs, and the words of `words.toml`."""

# ruff: noqa: SIM905
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from seedset.text.dates import spot_dates


class Value(NamedTuple):
    start: int
    end: int
    type: str  # date, age, number, url, title, nationality, religion, politics, charge or cause
    normalized: str


_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_UNITS = {word: n for n, word in enumerate(_SMALL, 1)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}

_NUMBER = re.compile(
    r"(?<![\w$£€#])(?<!\d[.,:/])"
    rf"(?:\d{{1,3}}(?:[,\u00a0\u202f]\d{{3}}){{1,4}}|\d{{1,12}}(?:\.\d+)?"
    rf"|(?:{'|'.join(_TENS)})(?:[-\s](?:{'|'.join(_SMALL[:9])}))?|{'|'.join(_SMALL)})"
    rf"(?:\s+(?:{'|'.join(_SCALES)})){{0,2}}(?![\w%]|[.,:/]\d)",
    re.I,
)
_BEFORE_AGE = re.compile(r"\b(?:aged?|age\s+of|age:|turn(?:ed|s|ing))\s+$", re.I)
_AFTER_AGE = re.compile(r"[\s-]+(?:years?|yrs?)[\s-]+(?:old|of\s+age)\b", re.I)
_BEFORE_BARE_AGE = re.compile(r"(?:\b[A-ZÀ-Þ][\w'’.-]*\s*[,(]\s*|\b(?:is|was|now|then|[Dd]ie[ds]\s+at|dead\s+at)\s+)$")
_AFTER_BARE_AGE = re.compile(r"\s*(?:[,.;)]|$|when\b|and\s+[a-z])")
_URL = re.compile(
    r"(?<![\w@./-])(?:(?:https?://|www\.)[^\s<>\"()\[\]]+(?<![.,;:!?'’”])"
    r"|(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|edu|gov|int|info|io|eu|example|(?:co|org|ac|gov|com)\.[a-z]{2})\b(?![@-]))"
)
_WORD = re.compile(r"[^\W\d_]+")
_JOINER = re.compile(r"[\s'’-]{1,3}")
# After these words comes a cause or a charge, whether or not the lists hold it.
_INTRODUCED = re.compile(
    r"\b(?:(?P<cause>died\s+(?:of|from)|succumbed\s+to|cause\s+of\s+death\s+was)"
    r"|(?P<charge>(?:convicted|acquitted|guilty|suspicion|counts?)\s+of|pleaded\s+guilty\s+to|indicted\s+for))"
    r"\s+(?:an?\s+)?(?P<phrase>(?:(?!(?:an?|the|his|her|their|its|in|on|at|of|for|from|to|by|with|and|or|but|after"
    r"|before|while|when|during|aged?|last|this|that|which|who|two|three|yesterday|today|shortly|soon|charges?|counts?"
    r"|\w+ed)\b)[a-z][a-z-]+\b\s*){1,3})"
)


def spot_values(text: str) -> list[Value]:
    """The values of a text, in order. They do not overlap one another."""
    found: list[Value] = []
    taken = bytearray(len(text))
    dates = (Value(start, end, "date", normal) for start, end, normal in spot_dates(text))
    for values in (_urls(text), dates, _listed(text), _numbers(text), _introduced(text)):
        for value in values:
            if not any(taken[value.start : value.end]):
                taken[value.start : value.end] = b"\1" * (value.end - value.start)
                found.append(value)
    return sorted(found)


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def entries(text: str) -> list[str]:
    """The items of one of the file's lists."""
    return [item.strip() for item in re.split(r"[,\n]", text) if item.strip()]


@cache
def nations() -> dict[str, tuple[list[str], list[str]]]:
    """For each country, its other names and the words for its people."""
    lines = (line.partition(":") for line in word_lists()["nationality"]["nations"].strip().splitlines())
    return {entries(names)[0]: (entries(names)[1:], entries(people)) for names, _, people in lines}


class _Entry(NamedTuple):
    type: str
    normalized: str | None
    capital: bool  # "Polish" is not "polish"


@cache
def _lexicon() -> tuple[dict[tuple[str, ...], _Entry], dict[str, int], dict[str, set[str]]]:
    """Each phrase's entry; the most words in a phrase that starts with a given word; each type's modifiers."""
    named: list[tuple[str, str, str | None]] = []  # a type, a phrase and its normal form
    named += [("nationality", word, country) for country, (_, people) in nations().items() for word in people]
    modifiers = {}
    for kind, lists in word_lists().items():
        modifiers[kind] = set(entries(lists.get("modifiers", "")))
        for entry in entries(lists.get("phrases", "")):
            spellings = entry.split("/")
            named += [(kind, spelling, spellings[0] if len(spellings) > 1 else None) for spelling in spellings]
    phrases, longest = {}, dict[str, int]()
    for kind, phrase, normal in named:
        words = tuple(_WORD.findall(phrase.lower()))
        phrases[words] = _Entry(kind, normal, phrase[0].isupper())
        longest[words[0]] = max(longest.get(words[0], 0), len(words))
    return phrases, longest, modifiers


def _listed(text: str) -> list[Value]:
    """The longest listed phrases, each with the modifiers before it: "acute kidney failure"."""
    phrases, longest, modifiers = _lexicon()
    tokens = list(_WORD.finditer(text))
    words = [token[0].lower() for token in tokens]

    def joined(at: int) -> bool:
        return bool(_JOINER.fullmatch(text, tokens[at - 1].end(), tokens[at].start()))

    def entry_at(first: int) -> tuple[_Entry, int] | None:
        for end in range(min(first + longest[words[first]], len(words)), first, -1):
            entry = phrases.get(tuple(words[first:end]))
            if (
                entry
                and (tokens[first][0][0].isupper() or not entry.capital)
                and all(map(joined, range(first + 1, end)))
            ):
                return entry, end
        return None

    found: list[Value] = []
    end = 0
    for head in (at for at, word in enumerate(words) if word in longest):
        if head >= end and (listed := entry_at(head)):
            (entry, end), first = listed, head
            while first and words[first - 1] in modifiers[entry.type] and joined(first):
                first -= 1
            start, stop = tokens[first].start(), tokens[end - 1].end()
            while found and found[-1].end > start:  # "chief executive" is also the start of "chief executive officer".
                start = min(start, found.pop().start)
            normal = (first == head and entry.normalized) or " ".join(text[start:stop].lower().split())
            found.append(Value(start, stop, entry.type, normal))
    return found


def _urls(text: str) -> Iterator[Value]:
    for match in _URL.finditer(text):
        yield Value(*match.span(), "url", re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", match[0]))


def _numbers(text: str) -> Iterator[Value]:
    for match in _NUMBER.finditer(text):
        amount = 0.0
        for word in re.split(r"[-\s]+", re.sub(r"(?<=\d)[,\u00a0\u202f](?=\d)", "", match[0]).casefold()):
            amount = (
                amount * _SCALES[word]
                if word in _SCALES
                else amount + (float(word) if word[0].isdigit() else _UNITS.get(word, 0))
            )
        kind = "age" if 0 < amount < 125 and amount.is_integer() and _is_age(text, *match.span()) else "number"
        yield Value(*match.span(), kind, f"{amount:.15g}")


def _is_age(text: str, start: int, end: int) -> bool:
    if _AFTER_AGE.match(text, end) or _BEFORE_AGE.search(text, max(start - 12, 0), start):
        return True
    bare = text[start].isdigit() and _AFTER_BARE_AGE.match(text, end)
    return bool(bare and _BEFORE_BARE_AGE.search(text, max(start - 30, 0), start))


def _introduced(text: str) -> Iterator[Value]:
    for match in _INTRODUCED.finditer(text):
        start, phrase = match.start("phrase"), match["phrase"].rstrip()
        yield Value(start, start + len(phrase), "cause" if match["cause"] else "charge", " ".join(phrase.split()))
