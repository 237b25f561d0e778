"""Tagging text with the lists' terms. Tokens are cut as spaCy cuts English, so that exported patterns match alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import regex

from seedset.exports.contents import ACCEPTED, REJECTED, TermRow
from seedset.results import Results

_TOKEN = regex.compile(
    r"""[a-z]++(?=[ ,])                                   # the common case, for speed
      | (?:\p{L}\.){2,}+(?!\w)                            # U.S.
      | \w++(?:(?:
            &(?=\w) | \.(?=\d)                            # AT&T, Mk.2
          | (?<=\p{L})-(?=\d) | (?<=\d)[,/:](?=\d)        # IL-6, 1,000
          | \.(?=\p{Ll}) | ['’](?![sS]\b)(?=\w)           # node.js, O'Brien
        )\w++)*+(?:\+\++|\+(?!\w)|\#(?!\w))?
      | (?<=\w)['’][sS]\b
      | \S""",
    regex.VERBOSE | regex.V1,
)
LOWER, UPPER, MIXED = CASES = ("lower", "upper", "mixed")

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Tag:
    start: int
    end: int
    text: str
    list: str
    term: str

    def cells(self) -> dict[str, str]:
        return {"start": str(self.start), "end": str(self.end), "text": self.text, "list": self.list, "term": self.term}


def token_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOKEN.finditer(text)]


class Tagger:
    """Finds terms and their aliases. The longest of overlapping mentions wins, and then the first.

    Where lists share a spelling, it goes to the one that writes it in that case, then to one where it was accepted,
    then to the higher score, then to the first by name.
    """

    def __init__(self, terms: Iterable[TermRow]) -> None:
        claims = [
            ((case != _case(spelling), row.status != ACCEPTED, -row.confidence, row.list, row.term), words, case, row)
            for row in terms
            if row.status != REJECTED
            for spelling in _spellings(row)
            for words in [tuple(_TOKEN.findall(spelling.lower()))]
            for case in (_cases_of(spelling) if len(words) == 1 else [MIXED])
            if words
        ]
        #: The term of each row of lower-case tokens, by the text's case. Only a single token's case is looked at.
        self.owners: dict[Words, dict[str, TermRow]] = {}
        for _, words, case, row in sorted(claims, key=lambda claim: claim[:3]):
            self.owners.setdefault(words, {}).setdefault(case, row)
        self._trie: dict[str, Any] = {}
        for words, owners in self.owners.items():
            node = self._trie
            for word in words:
                node = node.setdefault(word, {})
            node[""] = owners

    def __call__(self, text: str) -> Results[Tag]:
        return self.tags(text, token_spans(text))

    def tags(self, text: str, spans: list[tuple[int, int]]) -> Results[Tag]:
        tags, taken = [], set[int]()
        for first, stop, row in sorted(self._matches(text, spans), key=lambda match: (match[0] - match[1], match[0])):
            if taken.isdisjoint(range(first, stop)):
                taken.update(range(first, stop))
                start, end = spans[first][0], spans[stop - 1][1]
                tags.append(Tag(start, end, text[start:end], row.list, row.term))
        return Results(sorted(tags, key=lambda tag: tag.start))

    def _matches(self, text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int, TermRow]]:
        words = [text[start:end].lower() for start, end in spans]
        for first in (at for at, word in enumerate(words) if word in self._trie):
            node, stop = self._trie, first
            while stop < len(words) and (node := node.get(words[stop], {})):
                stop += 1
                case = _case(text[slice(*spans[first])]) if stop == first + 1 else MIXED
                if row := node.get("", {}).get(case):
                    yield first, stop, row


def _spellings(row: TermRow) -> set[str]:
    """The term and its aliases, with either apostrophe, and the regular plural of a lower-case noun."""
    names = [row.term, *row.aliases]
    if regex.search(r"\b\p{Ll}{2,}[a-rt-z]$", row.term):
        names.append(regex.sub(r"(?<=[^aeiou])y$", "ie", row.term) + "e" * row.term.endswith(("ch", "sh", "x")) + "s")
    return {regex.sub("['’]", mark, name) for name, mark in product(names, "'’")}


def _case(word: str) -> str:
    return LOWER if word.islower() else UPPER if word.isupper() else MIXED


def _cases_of(word: str) -> Words:
    """`WHO` is not `Who`, and `Turkey` is not `turkey`; but any word may be capitalised."""
    if word.isupper() and word.isalpha() and len(word) <= 4:
        return (UPPER,)
    return (UPPER, MIXED) if word.istitle() and word.isalpha() else CASES
