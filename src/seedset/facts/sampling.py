"""The windows that `learn` reads: its examples', and in a large workspace those worded most like them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from seedset.entities.names import core, occurrences
from seedset.entities.terms import Terms
from seedset.facts.windows import Range, Window, windows_of
from seedset.store import facts as stored
from seedset.store import sources
from seedset.store.database import Database

_WINDOWS_AN_EXAMPLE = 3
_PASSAGE = 1300  # characters, as a rule
_SKIMMED = 10  # times as much text as is read
_CUES = 12
_WORD = re.compile(r"[^\W\d_]{3,}")


def example_windows(db: Database, subject: str, object_: str) -> dict[Window, list[Range]]:
    """The few windows in which the two names are nearest, and the names' places in them."""
    found: list[tuple[int, int, Window, list[Range]]] = []
    for source in stored.near(db, (core(subject), core(object_)), 300, 20):
        for window in windows_of(sources.get(db, source)):
            ones, others = _places(subject, window.text), _places(object_, window.text)
            # "Odyssey" inside "Odyssey Books" is the longer name's.
            ones = [a for a in ones if not any(_within(a, b) for b in others)]
            others = [b for b in others if not any(_within(b, a) for a in ones)]
            if ones and others:
                gap = min(max(a[0] - b[1], b[0] - a[1]) for a in ones for b in others)
                found.append((gap, len(found), window, ones + others))
    return {window: places for *_, window, places in sorted(found)[:_WINDOWS_AN_EXAMPLE]}


def _places(name: str, text: str) -> list[Range]:
    """Where the text has the name, and if it ever has it capitalised as given, not where it is a common word."""
    places = occurrences(name, text) or occurrences(core(name), text)
    capitalised = [(a, b) for a, b in places if not text[a:b].islower()]
    return places if name.islower() else capitalised or places


def _within(inner: Range, outer: Range) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def likely_windows(
    db: Database, examples: Sequence[str], said: str, types: Sequence[Terms], limit: int
) -> list[Window]:
    """All the workspace's windows if they are about `limit` or fewer. `examples` are the examples' sentences."""
    size = stored.text_length(db)
    if size <= limit * _PASSAGE:
        return [window for source in sources.distinct(db) for window in windows_of(sources.get(db, source))]
    cues, budget = _cues(db, examples, said), _SKIMMED * limit * _PASSAGE
    ids: Iterable[int] = sources.distinct(db)
    if size > budget:
        searches = [sources.containing(db, cue, limit) for cue in cues]
        searches += [_interleaved(sources.containing(db, term, 10) for term in terms.terms[:200]) for terms in types]
        ids = _interleaved(searches)
    scored = []
    for source in (sources.get(db, source) for source in ids):
        scored += [(_promise(window, cues, types), window) for window in windows_of(source)]
        if (budget := budget - len(source.text)) < 0:
            break
    return [window for _, window in sorted(scored, key=lambda entry: -entry[0])[:limit]]


def _interleaved(lists: Iterable[list[int]]) -> list[int]:
    return [source for source in dict.fromkeys(chain.from_iterable(zip_longest(*lists))) if source is not None]


def _cues(db: Database, examples: Sequence[str], said: str) -> dict[str, float]:
    """The rarer words that the user's sentence has or that the examples share, by their weight."""
    shares = Counter(word for text in examples for word in sorted(set(_WORD.findall(text.lower()))))
    counts = {word: (count - 0.8) / len(examples) for word, count in shares.most_common(150)}
    counts |= dict.fromkeys(_WORD.findall(said.lower()), 1.0)
    everywhere = len(sources.distinct(db)) + 1
    having = {word: stored.count_having(db, word) for word in counts}
    # A word of one document finds no other, however rare it is.
    weights = {w: share * min(math.log(everywhere / having[w]), 3) for w, share in counts.items() if having[w] > 2}
    return dict(sorted(weights.items(), key=lambda item: -item[1])[:_CUES])


def _promise(window: Window, cues: dict[str, float], types: Sequence[Terms]) -> float:
    """The weight of the cues in the window's best two sentences, and more if one has a term of each list."""
    scores = [0.0]
    for start, end in window.sentences:
        sentence = window.text[start:end]
        present = set(_WORD.findall(sentence.lower()))
        scores.append(sum(weight for cue, weight in cues.items() if cue in present))
        if types and all(terms.find(sentence) for terms in types):
            scores[-1] += sum(cues.values()) / 2 + 0.1
    *_, second, best = [0.0, *sorted(scores)]
    return best + second / 3
