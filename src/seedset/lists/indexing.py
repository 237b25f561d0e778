"""Building the index from the workspace's segments, or extending it with new ones. Both give the same index."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np

from seedset.arrays import Packed, find, narrow, renumbered
from seedset.lists.index import GAP, MARKS, OF_MENTIONS, WINDOW, Index
from seedset.lists.sampling import Sample, Sampler
from seedset.lists.segments import Segment
from seedset.lists.tally import Tally
from seedset.results import one_line
from seedset.store import cache, documents, sources
from seedset.store.database import Database

MAX_TERMS = 300_000


@dataclass(frozen=True)
class _Ledger(Packed):
    """What only extending an index needs to know of it."""

    sources: np.ndarray  # their ids, sorted
    wholeness: np.ndarray  # [term]
    named: np.ndarray  # [term]: the hash of its name
    spelling: np.ndarray  # [sampled mention]: the hash of its spelling
    series: np.ndarray  # [coordination]: the hash of its place
    acronyms: np.ndarray  # [pair, 2]: keys, whether or not the index has their terms


def load_index(db: Database) -> Index:
    """The workspace's index, brought up to date if documents have changed."""
    with db.transaction(write=False):
        revision = cache.corpus_revision(db)
        if saved := cache.get_derived(db, "index", revision):
            return Index.from_bytes(saved)
        index, ledger = _Builder(db).build()
    with db.transaction():
        cache.put_derived(db, "index", index.to_bytes(), revision)
        cache.put_derived(db, "index ledger", ledger.to_bytes(), revision)
    return index


class _Builder:
    """Counts in one pass over the segments and samples in another, holding one segment at a time."""

    def __init__(self, db: Database) -> None:
        self._db, self._ids = db, documents.distinct_by_hash(db)
        self._sources = np.sort(np.array([*self._ids.values()], np.int64))
        self._index, self._ledger = _earlier(db, self._sources)
        self._words: defaultdict[str, int] = defaultdict(count(len(self._index.words)).__next__)
        self._words.update(zip(self._index.words, count()))

    def build(self) -> tuple[Index, _Ledger]:
        index, ledger = self._index, self._ledger
        old, new = documents.segments_around(self._db, int(ledger.sources.max(initial=0)))
        fresh = Tally.total(map(Tally.of, self._segments(new)))
        # The old segments matter only for the new text's terms that the index had left out.
        outside = fresh.keys[find(index.keys, fresh.keys) < 0] if old else fresh.keys[:0]
        met = [Tally.of(segment.of_terms(outside)) for segment in self._segments(old)]
        known = Tally(index.keys, np.array([index.counts, index.source_counts, ledger.wholeness], np.int32))
        terms = Tally.total([fresh, known, *met]).worthiest(MAX_TERMS)
        entering = outside[find(terms.keys, outside) >= 0]
        again = [at for at, tally in zip(old, met, strict=True) if (find(entering, tally.keys) >= 0).any()]
        del fresh, met

        sampler, word_id = Sampler(terms, self._ids), self._words.__getitem__
        parts = [self._still_sampled(terms, sampler)]
        parts += (sampler.sample(segment.of_terms(entering), word_id) for segment in self._segments(again))
        parts += (sampler.sample(segment, word_id) for segment in self._segments(new))
        return self._assemble(
            terms, sampler, {name: np.concatenate([part.pop(name) for part in parts]) for name in [*parts[0]]}
        )

    def _segments(self, numbers: Iterable[int]) -> Iterator[Segment]:
        """Segments, without the texts that are copies of others."""
        for segment in (Segment.from_bytes(documents.get_segment(self._db, number)) for number in numbers):
            yield segment if all(found in self._ids for found in segment.hashes) else segment.only(self._ids)

    def _still_sampled(self, terms: Tally, sampler: Sampler) -> Sample:
        """The part of the earlier sample that stays."""
        index, ledger = self._index, self._ledger
        rows = find(terms.keys, index.keys)
        term = rows[index.term]
        taken = sampler.taken(term, index.source, index.start, index.length)
        item, series = index.series[:, rows[index.series[0]] >= 0]
        return {
            "term": term[taken],
            "spelling": ledger.spelling[taken],
            **{name: getattr(index, name).take(taken, 0) for name in OF_MENTIONS},
            "series": np.c_[rows[item].astype(np.uint64), ledger.series[series]],
            "acronyms": ledger.acronyms,
        }

    def _assemble(self, terms: Tally, sampler: Sampler, sample: Sample) -> tuple[Index, _Ledger]:
        items, acronyms = sample.pop("series"), sample.pop("acronyms")
        draws = sampler.draws(sample["source"], sample["start"], sample["length"])
        order = np.argsort(sample["term"].astype(np.uint64) << 44 | draws >> 20)
        for name in sample:
            sample[name] = sample[name].take(order, 0)
        term, spelling = sample.pop("term"), sample.pop("spelling")
        shown = _commonest(term, spelling, sample["window"][:, WINDOW - 1] == GAP)
        words, sample["window"] = _in_order(self._words, sample["window"])
        series, coordination = np.unique(items[:, 1], return_inverse=True)
        defined = find(terms.keys, acronyms)
        index = Index(
            words,
            self._names(terms.keys, spelling[shown], *(sample[name][shown] for name in ("source", "start", "length"))),
            terms.keys,
            narrow(terms.counts[0]),
            narrow(terms.counts[1]),
            np.bincount(term, minlength=len(terms.keys)).cumsum(),
            series=_pairs(items[:, 0], coordination),
            acronyms=_pairs(*defined[(defined >= 0).all(1)].T),
            **sample,
        )
        return index, _Ledger(self._sources, terms.counts[2], spelling[shown], spelling, series, acronyms)

    def _names(self, keys: np.ndarray, spelling: np.ndarray, source: np.ndarray, *span: np.ndarray) -> list[str]:
        """Each term's name: the one that it had, or else read from a mention."""
        rows = find(self._index.keys, keys)
        before, text, current = [*self._index.names, ""], "", None
        names = [before[row] for row in rows.tolist()]
        unread = np.flatnonzero(np.r_[self._ledger.named.astype(np.int64), -1][rows] != spelling)
        unread = unread[np.argsort(source[unread])]
        columns = (column[unread].tolist() for column in (source, *span))
        for term, where, start, length in zip(unread.tolist(), *columns, strict=True):
            if where != current:
                text, current = sources.get(self._db, where).text, where
            names[term] = one_line(text[start : start + length])
        return names


def _earlier(db: Database, ids: np.ndarray) -> tuple[Index, _Ledger]:
    """The last index, if all its sources still count, and otherwise one of no text."""
    if saved := cache.get_derived(db, "index ledger"):
        ledger = _Ledger.from_bytes(saved)
        if (find(ids, ledger.sources) >= 0).all() and (saved := cache.get_derived(db, "index")):
            return Index.from_bytes(saved), ledger
    none, keys, pairs = np.zeros(0, np.uint8), np.zeros(0, np.uint64), np.zeros((2, 0), np.int32)
    mentions = dict.fromkeys(OF_MENTIONS, none) | {"window": none.reshape(0, 2 * WINDOW)}
    index = Index([*MARKS], [], keys, none, none, ids[:0], series=pairs, acronyms=pairs, **mentions)
    return index, _Ledger(ids[:0], none, none, none, keys, keys.reshape(0, 2))


def _in_order(ids: Mapping[str, int], windows: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The words that the windows use, sorted, and the windows in their numbers."""
    words = list(ids)
    used = np.zeros(len(words), bool)
    used[windows] = True
    order = sorted((np.flatnonzero(used[len(MARKS) :]) + len(MARKS)).tolist(), key=words.__getitem__)
    order[:0] = range(len(MARKS))
    return [words[at] for at in order], renumbered(windows, np.array(order))


def _pairs(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    codes = np.sort(left.astype(np.int64) << 32 | right.astype(np.int64))
    return np.array([codes >> 32, codes & 0xFFFFFFFF], np.int32)


def _commonest(term: np.ndarray, spelling: np.ndarray, opens: np.ndarray) -> np.ndarray:
    """For each term, a mention with its most frequent spelling. One that opens a sentence counts for little."""
    _, mention, which = np.unique(term.astype(np.int64) << 32 | spelling, return_index=True, return_inverse=True)
    votes = np.bincount(which, np.where(opens, 1, 5)).astype(np.int64)
    mention = mention[np.argsort(term[mention].astype(np.int64) << 32 | (2**31 - votes), kind="stable")]
    return mention[np.diff(term[mention], prepend=-1) > 0]
