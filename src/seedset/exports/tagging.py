"""Tagging text with the lists' terms. Tokens are cut as spaCy cuts English, so that exported patterns match alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, compress, count, product
from typing import Any, NamedTuple

import regex

from seedset.exports.contents import ACCEPTED, REJECTED, TermRow
from seedset.results import Results

_TOKEN = regex.compile(
    r"""[a-z]++[ ]                                        # the common case, for speed
      | \s++
      | (?:\p{L}\.){2,}+(?!\w)[ ]?                        # U.S.
      | \w++(?:(?:
            &(?=\w) | \.(?=\d)                            # AT&T, Mk.2
          | (?<=\p{L})-(?=\d) | (?<=\d)[,/:](?=\d)        # IL-6, 1,000
          | \.(?=\p{Ll}) | ['’](?![sS]\b)(?=\w)           # node.js, O'Brien
        )\w++)*+(?:\+\++|\+(?!\w)|\#(?!\w))?[ ]?
      | (?<=\w)['’][sS]\b[ ]?
      | \S[ ]?""",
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


class Owner(NamedTuple):
    list: str
    term: str


class Mention(NamedTuple):
    first: int  # token
    stop: int
    owner: Owner


def split_tokens(text: str) -> list[str]:
    """As in spaCy, a token keeps one space after it, and other white space is a token. Joined, they are the text."""
    return _TOKEN.findall(text)


def offsets(tokens: list[str]) -> list[int]:
    """Where each token starts, and where the last one ends."""
    return list(accumulate(map(len, tokens), initial=0))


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
            for words in [tuple(" ".join(split_tokens(spelling.lower())).split())]
            for case in (_cases_of(spelling) if len(words) == 1 else [MIXED])
            if words
        ]
        #: The term of each row of lower-case tokens, by the text's case. Only a single token's case is looked at.
        self.owners: dict[Words, dict[str, Owner]] = {}
        for _, words, case, row in sorted(claims, key=lambda claim: claim[:3]):
            self.owners.setdefault(words, {}).setdefault(case, Owner(row.list, row.term))
        self._trie: dict[str, Any] = {}
        for words, owners in self.owners.items():
            node = self._trie
            for word in words:
                node = node.setdefault(word, {})
            node[""] = owners
        self._openers = {word + space for word in self._trie for space in ("", " ")}

    def __call__(self, text: str) -> Results[Tag]:
        tokens = split_tokens(text)
        starts, tags = offsets(tokens), Results[Tag]()
        for first, stop, owner in self.mentions(tokens):
            start, end = starts[first], starts[stop - 1] + len(tokens[stop - 1].rstrip())
            tags.append(Tag(start, end, text[start:end], *owner))
        return tags

    def mentions(self, tokens: list[str]) -> list[Mention]:
        """In order, and with none overlapping."""
        kept, taken = [], set[int]()
        for match in sorted(self._matches(tokens), key=lambda match: (match.first - match.stop, match.first)):
            if taken.isdisjoint(places := range(match.first, match.stop)):
                taken.update(places)
                kept.append(match)
        return sorted(kept)

    def _matches(self, tokens: list[str]) -> Iterator[Mention]:
        for first in compress(count(), map(self._openers.__contains__, map(str.lower, tokens))):
            node = self._trie
            for at in range(first, len(tokens)):
                if not (word := tokens[at].rstrip()):
                    continue
                if not (node := node.get(word.lower(), {})):
                    break
                if owner := node.get("", {}).get(_case(word) if at == first else MIXED):
                    yield Mention(first, at + 1, owner)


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
