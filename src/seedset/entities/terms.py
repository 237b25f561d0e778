"""Finding a list's terms in text, whatever their case, hyphens and number."""

import re
from collections.abc import Iterable
from functools import lru_cache

from seedset.entities.spellings import fold, stem

_WORD = re.compile(r"\w+[+#]*")
_JOINER = re.compile(r"[\s\-‐-―.'’/&:]{1,4}")


class Terms:
    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = sorted(set(terms))
        self._keys = set(map(_key, self.terms))
        parts = [_WORD.findall(term) for term in self.terms]
        self._beginnings = {fold(" ".join(some[:count])) for some in parts for count in range(1, len(some))}

    def __contains__(self, spelling: str) -> bool:
        return _key(spelling) in self._keys or (spelling.isupper() and stem(spelling) in self._keys)

    def find(self, text: str) -> list[tuple[int, int]]:
        """The longest terms, from left to right."""
        words, found, at = [match.span() for match in _WORD.finditer(text)], [], 0
        while at < len(words):
            start, last, longest = words[at][0], at, None
            while True:
                spelling = text[start : words[last][1]]
                longest = last if spelling in self else longest
                joined = last + 1 < len(words) and _JOINER.fullmatch(text, words[last][1], words[last + 1][0])
                if not joined or fold(spelling) not in self._beginnings:
                    break
                last += 1
            if longest is not None:
                found.append((start, words[longest][1]))
            at = (at if longest is None else longest) + 1
        return found


@lru_cache(maxsize=65536)
def _key(term: str) -> str:
    """A short acronym keeps its capitals, since `NO` is not `no`."""
    return term if term.isupper() and term.isalpha() and len(term) <= 4 else stem(term)
