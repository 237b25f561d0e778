"""Texts as arrays of tokens, so that what follows can work on whole shards at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import regex

from seedset.text.sentences import split_sentences

_LETTER = r"[\w--[_\p{Han}\p{Hiragana}\p{Katakana}]]"
_TOKEN = regex.compile(
    rf"""[\s\x1c-\x1f]*+(?:
        [a-z]++(?=[ ,])                                      # the common case, for speed
      | (?:\p{{L}}\.){{2,}}+(?!\w)                           # U.S.
      | (?:\p{{Lu}}|Mrs?|Ms|Dr|St|Mt|Jr|Sr|No|Inc|Ltd|Co|Corp|Bros)\.(?=,|\ +\w)
      | {_LETTER}++(?:(?:[&_]|\.(?=[\p{{Ll}}\d])|,(?=\d)(?<=\d,)|['’](?![sS]\b)){_LETTER}++)*+(?:\+\++|[+\#](?!\w))?
      | ['’][sS]\b
      | \p{{Han}}++ | \p{{Hiragana}}++ | [\p{{Katakana}}ー]++
      | \S
    )""",
    regex.VERBOSE | regex.V1,
)


def split_words(text: str) -> list[str]:
    """The tokens of a short text. Hyphens and a possessive 's stand alone; `U.S.`, `Mk.2` and `C++` are whole."""
    return [token.lstrip() for token in _TOKEN.findall(text.strip())]


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts in one row, with a gap (form 0) before and after every sentence."""

    forms: list[str]  # each distinct token, with a leading space unless it touches the token before
    form: np.ndarray
    text: np.ndarray  # which text
    start: np.ndarray
    end: np.ndarray

    def where(self, test: Callable[[str], object], among: np.ndarray) -> np.ndarray:
        """Whether each token is `among` those asked about and passes a test. The test runs once for each form."""
        passed = np.bincount(self.form[among], minlength=len(self.forms)) > 0
        passed[passed] = [bool(test(self.forms[at])) for at in np.flatnonzero(passed).tolist()]
        return passed[self.form] & among

    def one_of(self, words: Iterable[str]) -> np.ndarray:
        """Whether each token, in lower case, is one of these."""
        return np.fromiter(map(set(words).__contains__, self.words), bool, len(self.forms))[self.form]

    @cached_property
    def words(self) -> list[str]:
        """The forms in lower case, with no space."""
        return [*map(str.lower, map(str.lstrip, self.forms))]


def tokenize(texts: Sequence[str]) -> Tokens:
    raw_ids: defaultdict[str, int] = defaultdict(count().__next__)
    gap = raw_ids[""]
    raws, ends = [np.array([gap])], [np.array([0])]
    for text in texts:
        found = _TOKEN.findall(text.rstrip())
        raw = np.fromiter(map(raw_ids.__getitem__, found), np.int64, len(found))
        end = np.fromiter(map(len, found), np.int64, len(found)).cumsum()
        cuts = np.unique([*end.searchsorted([start for start, _ in split_sentences(text)[1:]], "right"), len(end)])
        raws.append(np.insert(raw, cuts, gap))
        ends.append(np.insert(end, cuts, 0))
    raw, end = np.concatenate(raws), np.concatenate(ends)

    words = [token.lstrip() for token in raw_ids]
    form_ids: defaultdict[str, int] = defaultdict(count().__next__)
    touching = np.array([form_ids[w if w == token else " " + w] for w, token in zip(words, raw_ids, strict=True)])
    spaced = touching.copy()
    opens = np.flatnonzero(raw[:-1] == gap) + 1
    for first in np.unique(raw[opens]).tolist():  # A sentence's first token touches nothing, wherever it stands.
        spaced[first] = form_ids[" " + words[first] if first != gap else ""]
    form = touching[raw]
    form[opens] = spaced[raw[opens]]
    which = np.repeat(np.arange(-1, len(texts)), [len(part) for part in raws])
    return Tokens(list(form_ids), form, which, end - np.array([*map(len, words)])[raw], end)
