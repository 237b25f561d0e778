"""The windows that `learn` reads: its examples', and in a large workspace those worded most like them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from seedset.entities.names import core, occurrences
from seedset.entities.terms import Terms
from seedset.errors import log
from seedset.facts.encoder.windows import Range, Window, windows_of
from seedset.store import documents, search, sources
from seedset.store.database import Database

_SOURCES_AN_EXAMPLE, _WINDOWS_AN_EXAMPLE = 12, 3
_AROUND, _BETWEEN = 40, 120  # characters
_PASSAGE = 1300  # characters, as a rule
_SKIMMED = 20  # times as much text as is read
_CUES = 8
_FADING = 0.7  # Each further window of one source is worth this much of the last.
_WORD = re.compile(r"[^\W\d_]{3,}")

Cues = dict[str, float]


class Sighting(NamedTuple):
    """A window that has both names of a pair."""

    window: Window
    places: list[Range]
    gap: int  # characters between the nearest two
    words: frozenset[str]  # between and around those


def sightings(db: Database, subject: str, object_: str) -> list[Sighting]:
    found, own = [], set(_WORD.findall(f"{subject} {object_}".lower()))
    for source in search.near(db, (core(subject), core(object_)), 300, _SOURCES_AN_EXAMPLE):
        for window in windows_of(sources.get(db, source)):
            ones, others = _places(subject, window.text), _places(object_, window.text)
            # "Odyssey" inside "Odyssey Books" is the longer name's.
            ones = [a for a in ones if not any(_within(a, b) for b in others)]
            others = [b for b in others if not any(_within(b, a) for a in ones)]
            if ones and others:
                gap, first, second = min(
                    (max(a[0] - b[1], b[0] - a[1]), min(a, b), max(a, b)) for a in ones for b in others
                )
                start = max(first[0] - _AROUND, second[0] - _BETWEEN, 0)
                words = frozenset(_WORD.findall(window.text[start : second[1] + _AROUND].lower())) - own
                found.append(Sighting(window, ones + others, gap, words))
    return found


def shared_cues(db: Database, examples: Sequence[Sequence[Sighting]], said: str) -> Cues:
    """The rarer words that the user's sentence has, or that several examples are seen with, by their weight."""
    shares = defaultdict(list)
    for seen in examples:
        for word, count in sorted(Counter(word for sighting in seen for word in sighting.words).items()):
            shares[word].append(math.sqrt(count / len(seen)))
    common = {word: (sum(some) - 0.9 * max(some)) / len(examples) for word, some in shares.items()}
    common = _heaviest(common, 100) | dict.fromkeys(_WORD.findall(said.lower()), 0.6)
    everywhere = len(sources.distinct(db)) + 1
    having = {word: search.count_having(db, word) for word in common}
    return _heaviest({w: s * min(math.log(everywhere / having[w]), 2.5) for w, s in common.items() if having[w]}, _CUES)


def clearest(seen: Sequence[Sighting], cues: Cues) -> list[Sighting]:
    """The few that are likeliest to state the relation: "Athens is the capital of Greece", not "Athens, Greece"."""

    def clarity(sighting: Sighting) -> tuple[float, int]:
        weight = sum(weight for cue, weight in cues.items() if cue in sighting.words)
        return weight / (1 + sighting.gap / _BETWEEN), -sighting.gap

    return sorted(seen, key=clarity, reverse=True)[:_WINDOWS_AN_EXAMPLE]


def likely_windows(db: Database, cues: Cues, types: Sequence[Terms], limit: int) -> list[Window]:
    """All the workspace's windows if they are not many more than `limit`, else the `limit` most promising."""
    *_, size = documents.totals(db)
    if size <= 1.5 * limit * _PASSAGE:
        return [window for source in sources.distinct(db) for window in windows_of(sources.get(db, source))]
    budget = _SKIMMED * limit * _PASSAGE
    ids: Iterable[int] = sources.distinct(db)
    if size > budget:
        searches = [search.near(db, some, 10, limit) for some in _queries(cues)]
        searches += [_interleaved(search.containing(db, term, 10) for term in terms.terms[:200]) for terms in types]
        ids = _interleaved(searches)
    pattern = re.compile(rf"(?:{'|'.join(cues) or '(?!)'})\b")
    scored = []
    for source in (sources.get(db, source) for source in ids):
        ranked = sorted(
            ((_promise(w, cues, pattern, types), w) for w in windows_of(source)), key=lambda entry: -entry[0]
        )
        scored += [(promise * _FADING**rank, window) for rank, (promise, window) in enumerate(ranked)]
        if (budget := budget - len(source.text)) < 0:
            break
    log.info(f"Reading the {limit} likeliest passages. `seedset extract` applies what is learned to all.")
    return [window for _, window in sorted(scored, key=lambda entry: -entry[0])[:limit]]


def _queries(cues: Cues) -> list[tuple[str, ...]]:
    """The best cue alone and with each other, and the other strong ones alone."""
    words = list(cues)
    strong = [word for word in words if cues[word] >= cues[words[0]] / 2]
    return [*((word,) for word in strong), *((words[0], word) for word in words[1:4])]


def _promise(window: Window, cues: Cues, pattern: re.Pattern[str], types: Sequence[Terms]) -> float:
    """The weight of the cues in the window's best two sentences, and more if one has a term of each list."""
    scores = [0.0, 0.0]
    for sentence in (window.text[start:end] for start, end in window.sentences):
        scores.append(sum(cues[word] for word in sorted(set(pattern.findall(sentence.lower())))))
        if types and all(terms.find(sentence) for terms in types):
            scores[-1] += sum(cues.values()) / 2 + 0.1
    *_, second, best = sorted(scores)
    return (best + second / 3) * (1 if window.start else 1.5)  # A document's opening says most plainly what is what.


def _places(name: str, text: str) -> list[Range]:
    """Where the text has the name, and if it ever has it capitalised as given, not where it is a common word."""
    places = occurrences(name, text) or occurrences(core(name), text)
    capitalised = [(a, b) for a, b in places if not text[a:b].islower()]
    return places if name.islower() else capitalised or places


def _within(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _heaviest(weights: Cues, count: int) -> Cues:
    return dict(sorted(weights.items(), key=lambda item: -item[1])[:count])


def _interleaved(lists: Iterable[list[int]]) -> list[int]:
    return [source for source in dict.fromkeys(chain.from_iterable(zip_longest(*lists))) if source is not None]
