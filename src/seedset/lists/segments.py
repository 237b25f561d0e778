"""A shard of texts, analysed into words and term mentions. Counts over segments add up, in any order."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from xxhash import xxh32_intdigest

from seedset.arrays import Packed, find, narrow
from seedset.entities.spellings import abbreviates, initials, key, key_hash
from seedset.text.terms import NO_TYPE, PHRASE, Spans, spot
from seedset.text.tokens import Tokens, tokenize

_OF_MENTIONS = ("size", "start", "length", "kind", "name_type", "series", "long_form")
_INITIAL = re.compile(r" ?\w\.")
_DIGIT = re.compile("[1-9]")


@dataclass(frozen=True)
class Segment(Packed):
    hashes: list[str]  # of its texts
    words: list[str]  # lower-case, with 0 for every digit; the first is the gap between sentences
    token_ends: np.ndarray  # [text]: where its tokens end
    tokens: np.ndarray  # [token]: a word
    # [spelling], by key
    keys: np.ndarray  # the hash of its term's key
    spellings: np.ndarray  # its own hash
    # [mention]
    spelling: np.ndarray
    first: np.ndarray  # token
    size: np.ndarray  # in tokens
    start: np.ndarray  # character, in its text
    length: np.ndarray  # in characters
    kind: np.ndarray
    name_type: np.ndarray
    series: np.ndarray  # 1 more than the number of tokens since its coordination began, or 0
    long_form: np.ndarray  # for an acronym that is being defined, how many mentions back its long form is; or 0

    @property
    def text(self) -> np.ndarray:
        """[mention]: which text it is in."""
        return self.token_ends.searchsorted(self.first, "right")

    def only(self, hashes: Collection[str]) -> "Segment":
        """The segment with nothing left of the texts that are not among these."""
        texts = np.array([found in hashes for found in self.hashes])
        sizes = np.diff(np.r_[1, self.token_ends]).astype(np.int64)
        tokens, mentions = np.r_[True, np.repeat(texts, sizes)], texts[self.text]
        words, word = np.unique(self.tokens[tokens], return_inverse=True)
        spellings, spelling = np.unique(self.spelling[mentions], return_inverse=True)
        return Segment(
            hashes=[found for found in self.hashes if found in hashes],
            words=[self.words[at] for at in words],
            token_ends=1 + sizes[texts].cumsum(),
            tokens=narrow(word),
            keys=self.keys[spellings],
            spellings=self.spellings[spellings],
            spelling=narrow(spelling),
            first=narrow(tokens.cumsum()[self.first[mentions]] - 1),
            **{name: getattr(self, name)[mentions] for name in _OF_MENTIONS},
        )

    def of_terms(self, keys: np.ndarray) -> "Segment":
        """The segment with only the mentions of these sorted keys, and no acronyms."""
        wanted = find(keys, self.keys) >= 0
        mentions = np.flatnonzero(wanted.take(self.spelling))
        columns = {name: getattr(self, name)[mentions] for name in ("first", *_OF_MENTIONS)}
        columns["long_form"][:] = 0
        spelling = np.flatnonzero(wanted).searchsorted(self.spelling[mentions])
        return replace(self, keys=self.keys[wanted], spellings=self.spellings[wanted], spelling=spelling, **columns)


def analyse(texts: Mapping[str, str]) -> Segment:
    """The segment of some texts, given by hash. What it says of one text does not depend on the others."""
    tokens = tokenize(list(texts.values()))
    return _segment(texts, tokens, spot(tokens))


def analyse_spans(texts: Mapping[str, str], spans: list[tuple[int, int]]) -> Segment:
    """The segment of some texts with one given mention each, for terms that `analyse` did not spot."""
    tokens = tokenize(list(texts.values()))
    inside = (tokens.form > 0) & (tokens.end > np.array(spans)[tokens.text, 0])
    inside &= tokens.start < np.array(spans)[tokens.text, 1]
    places = np.flatnonzero(inside)
    _, firsts, sizes = np.unique(tokens.text[places], return_index=True, return_counts=True)
    first, same = places[firsts], np.ones(len(firsts), np.uint8)
    return _segment(texts, tokens, Spans(first, first + sizes, same * PHRASE, same * NO_TYPE, same * 0))


def _segment(texts: Mapping[str, str], tokens: Tokens, spans: Spans) -> Segment:
    bodies = list(texts.values())
    start, end = tokens.start[spans.first], tokens.end[spans.stop - 1]
    # In `vitamin C.`, the stop is the sentence's.
    end -= tokens.where(_INITIAL.fullmatch, tokens.end - tokens.start == 2)[spans.stop - 1]
    places = zip(tokens.text[spans.first].tolist(), start.tolist(), end.tolist(), strict=True)
    spelling_ids: defaultdict[str, int] = defaultdict(count().__next__)
    spelling = np.array([spelling_ids[bodies[text][left:right]] for text, left, right in places], np.int64)
    spellings = list(spelling_ids)
    word_ids: defaultdict[str, int] = defaultdict(count().__next__)
    words = narrow(np.array([word_ids[word] for word in _DIGIT.sub("0", " ".join(tokens.words)).split(" ")]))
    keys = np.fromiter(map(key_hash, spellings), np.uint64, len(spellings))
    order = keys.argsort(kind="stable")
    return Segment(
        hashes=list(texts),
        words=list(word_ids),
        token_ends=tokens.text.searchsorted(np.arange(len(bodies)), "right"),
        tokens=words[tokens.form],
        keys=keys[order],
        spellings=np.fromiter(map(xxh32_intdigest, map(str.encode, spellings)), np.uint32, len(spellings))[order],
        spelling=narrow(order.argsort()[spelling]),
        first=narrow(spans.first),
        size=narrow(spans.stop - spans.first),
        start=narrow(start),
        length=narrow(end - start),
        kind=spans.kind,
        name_type=spans.name_type,
        series=narrow(np.where(spans.series, spans.first - spans.series + 1, 0)),
        long_form=narrow(_long_forms(tokens, spans, spelling, spellings)),
    )


def _long_forms(tokens: Tokens, spans: Spans, spelling: np.ndarray, spellings: list[str]) -> np.ndarray:
    """Definitions like `Harbour Dredging Board (HDB)`: the long form has those initials, or else is the shortest."""
    opening, closing = tokens.one_of("("), tokens.one_of(");,")
    distances = np.zeros(len(spelling), np.int64)
    for mention in np.flatnonzero(opening[spans.first - 1] & closing[spans.stop]).tolist():
        short = spellings[spelling[mention]]
        if 2 <= len(short) <= 10 and re.fullmatch(r"\S*[A-Z]\S*[A-Z\d]\S*", short):
            near = np.arange(max(mention - 40, 0), mention)
            names = {at: spellings[spelling[at]] for at in near[spans.stop[near] == spans.first[mention] - 1]}
            fits = [(key(short) in initials(name), at) for at, name in names.items() if abbreviates(short, name)]
            distances[mention] = mention - max(fits)[1] if fits else 0
    return distances
