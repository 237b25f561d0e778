"""From ranked terms to results: one for each thing, however it is spelled and wherever its boundaries are drawn."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from seedset.entities.spellings import initials, key, stem
from seedset.lists.index import Index
from seedset.text.tagger import NAME_TYPES
from seedset.text.terms import NAME, PART

_COMPANY_SUFFIX = re.compile(r"(?<=\w),? (Inc|Corp|Corporation|Ltd|Limited|LLC|plc|GmbH|AG)\.?$")
_OVERLAP = 0.6
_LOOK_AHEAD = 100  # terms past the last result that may be its other spellings


def long_forms(index: Index) -> dict[str, str]:
    """The key of each acronym that the text defines, and the long form that it is given most often."""
    found: dict[str, str] = {}
    for (short, long), _ in Counter(map(tuple, index.acronyms.T.tolist())).most_common():
        found.setdefault(key(index.names[short]), index.names[long])
    return found


class Things:
    """The things of one list so far, each with the rows of the terms that name it."""

    def __init__(self, terms: Index, long_forms: dict[str, str]) -> None:
        self.terms, self.long_forms = terms, long_forms
        self._people = terms.mean(terms.name_type == NAME_TYPES.index("person")) > 0.5
        self._named = terms.mean(terms.kind & NAME > 0) > 0.5
        self._whole = terms.mean(terms.kind != PART) > 0
        self._by_name: dict[str, list[int]] = {}
        self._spans: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # by source

    def choose(self, seeds: np.ndarray, negatives: np.ndarray, ranked: np.ndarray, top: int | None) -> list[list[int]]:
        """The first `top` new things, each as its rows, best first. Other spellings of the user's terms are not new."""
        for row in seeds.tolist():
            self._claim(row)
        for row in negatives.tolist():
            self._by_name.setdefault(self._names(row)[0][0], [row])
        things: list[list[int]] = []
        spare = _LOOK_AHEAD
        for row in ranked.tolist():
            spare -= len(things) == top
            if not spare:
                break
            if same := next((self._by_name[name] for name in self._names(row)[0] if name in self._by_name), None):
                same.append(row)
            elif len(things) != top and not self._is_other_boundary(row):
                things.append(self._claim(row))
        return things

    def _names(self, row: int) -> tuple[list[str], list[str]]:
        """The marks that tell an earlier thing to be this one, and those by which a later term is known as this."""
        name = self.terms.names[row]
        full = _COMPANY_SUFFIX.sub("", self.long_forms.get(key(name), name))
        own, claims = [stem(full)], [stem(full)]
        if full.isupper():
            own.append(f"initials {key(full)}")
            claims.append(f"acronym {key(full)}")
        elif not full.islower():
            own += [f"acronym {letters}" for letters in sorted(initials(full))]
            claims += [f"initials {letters}" for letters in sorted(initials(full))]
        if self._people[row]:
            *first, last = name.split()
            own.append(f"{'surname' if first else 'full name'} {last}")
            claims.append(f"{'full name' if first else 'surname'} {last}")
        return own, claims

    def _claim(self, row: int) -> list[int]:
        thing = [row]
        for name in self._names(row)[1]:
            self._by_name.setdefault(name, thing)
        for source, start, end in self._places(row):
            self._spans[source].append((start, end))
        return thing

    def _places(self, row: int) -> Iterator[tuple[int, int, int]]:
        mentions = self.terms.mentions(np.array([row]))
        start = self.terms.start[mentions].astype(np.int64)
        end = start + self.terms.length[mentions]
        return zip(self.terms.source[mentions].tolist(), start.tolist(), end.tolist(), strict=True)

    def _is_other_boundary(self, row: int) -> bool:
        """Whether a term is a rare phrase around a thing already chosen, or its mentions mostly overlap such things.

        A whole phrase that ends in such a thing is another thing: an electric guitar is not just a guitar.
        """
        words = self.terms.names[row].replace("-", " ").split()
        if self.terms.counts[row] == 1 and not self._named[row]:
            inner = (" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2) if b - a > 1)
            if any(stem(phrase) in self._by_name for phrase in inner):
                return True
        taken = [
            any(
                left < end and start < right and not (self._whole[row] and start < left and right == end)
                for left, right in self._spans.get(source, ())
            )
            for source, start, end in self._places(row)
        ]
        return sum(taken) >= _OVERLAP * len(taken)
