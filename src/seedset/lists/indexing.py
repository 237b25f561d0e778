"""Building the index from the workspace's segments."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from seedset.arrays import narrow, scramble
from seedset.lists.index import GAP, RARE, WINDOW, Index
from seedset.lists.segments import Segment
from seedset.results import one_line
from seedset.store import cache, documents, sources
from seedset.store.database import Database
from seedset.text.terms import CAPITALS, NAME, PHRASE

MAX_TERMS = 300_000
MAX_MENTIONS = 40  # of one term, on average
_MAX_WORDS = 2**16


def load_index(db: Database) -> Index:
    """The workspace's index, built anew if documents have changed since the last."""
    if saved := cache.get_derived(db, "index"):
        return Index.from_bytes(saved)
    with db.transaction(write=False):
        revision, ids = cache.corpus_revision(db), documents.distinct_by_hash(db)
        index = _build(lambda: _segments(db, ids), ids, lambda source: sources.get(db, source).text)
    cache.put_derived(db, "index", index.to_bytes(), revision)
    return index


def _segments(db: Database, ids: Mapping[str, int]) -> Iterator[Segment]:
    """The segments, without the texts that are copies of others."""
    for segment in map(Segment.from_bytes, documents.segments(db)):
        yield segment if all(found in ids for found in segment.hashes) else segment.only(ids)


def _build(segments: Callable[[], Iterator[Segment]], ids: Mapping[str, int], text_of: Callable[[int], str]) -> Index:
    """Count in one pass over the segments and sample in another, holding one segment at a time."""
    keys, counts, source_counts, words = _count(segments())
    word_ids = {word: at for at, word in enumerate(words)}
    parts = [_sample(segment, ids, keys, counts, word_ids) for segment in segments()]
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in [*parts[0]]}
    series, acronyms = columns.pop("series"), columns.pop("acronyms")
    term, draw = columns.pop("term"), columns.pop("draw")
    order = np.argsort(term.astype(np.uint64) << 44 | draw >> 20)
    term, columns = term[order], {name: column[order] for name, column in columns.items()}
    shown = _commonest(term, columns.pop("spelling"), columns["window"][:, WINDOW - 1] == GAP)
    return Index(
        words,
        _read_names(columns["source"][shown], columns["start"][shown], columns["length"][shown], text_of),
        keys,
        narrow(counts),
        narrow(source_counts),
        np.bincount(term, minlength=len(keys)).cumsum(),
        series=_pairs(series[:, 0], np.unique(series[:, 1], return_inverse=True)[1]),
        acronyms=_pairs(*acronyms.T),
        **columns,
    )


def _pairs(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    codes = np.sort(left.astype(np.int64) << 32 | right.astype(np.int64))
    return np.array([codes >> 32, codes & 0xFFFFFFFF], np.int32)


def _count(segments: Iterator[Segment]) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """The keys of the terms to keep, their mentions and sources, and the words to name."""
    tallies: list[tuple[np.ndarray, np.ndarray]] = []
    words: Counter[str] = Counter()
    for segment in segments:
        keys, term = np.unique(segment.keys, return_inverse=True)
        term = term[segment.spelling]
        in_sources = np.sort(segment.text * len(keys) + term)
        in_sources = in_sources[np.diff(in_sources, prepend=-1) > 0] % max(len(keys), 1)
        whole = (segment.kind & NAME > 0) * 2 + (segment.kind & (CAPITALS | PHRASE) > 0) + (segment.series > 0)
        summed = (term, None), (in_sources, None), (term, whole)
        columns = [np.bincount(terms, weights, len(keys)) for terms, weights in summed]
        tallies.append((keys, np.array(columns, np.int32)))
        if sum(len(keys) for keys, _ in tallies[1:]) > max(len(tallies[0][0]), 4_000_000):
            tallies = [_add_up(tallies)]
        words.update(dict(zip(segment.words, np.bincount(segment.tokens).tolist(), strict=True)))
    keys, (counts, source_counts, wholeness) = _add_up(tallies)
    worth = np.where(wholeness > 0, wholeness + 2 * source_counts, np.minimum(source_counts - 1, 3) * 2)
    kept = np.sort(np.argsort(-worth, kind="stable")[:MAX_TERMS])
    del words[""]
    common = sorted(sorted(words), key=words.__getitem__, reverse=True)[: _MAX_WORDS - 2]
    return keys[kept], counts[kept], source_counts[kept], ["", "…", *common]


def _add_up(tallies: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    keys, term = np.unique(np.concatenate([keys for keys, _ in tallies]), return_inverse=True)
    columns = np.hstack([counts for _, counts in tallies])
    return keys, np.array([np.bincount(term, column, len(keys)).astype(np.int32) for column in columns])


def windows(segment: Segment, mentions: np.ndarray, word_ids: Mapping[str, int]) -> np.ndarray:
    """[mention, 2 * WINDOW]: the words on either side, with GAP from the sentence's edge on."""
    words = np.array([word_ids.get(word, RARE) for word in segment.words], np.uint16)
    first = segment.first[mentions].astype(np.int64)[:, None]
    sides = []
    for places in (first - 1 - np.arange(WINDOW), first + segment.size[mentions, None] + np.arange(WINDOW)):
        side = words[segment.tokens.take(places, mode="clip")]
        sides.append(side * np.logical_and.accumulate(side != GAP, axis=1))
    return np.hstack([sides[0][:, ::-1], sides[1]])


def _sample(
    segment: Segment, ids: Mapping[str, int], keys: np.ndarray, counts: np.ndarray, word_ids: Mapping[str, int]
) -> dict[str, np.ndarray]:
    """A mention's draw is a hash of its place, so the sample is the same however the texts were sharded."""
    term = np.r_[keys, np.uint64(0)][at := keys.searchsorted(segment.keys)] == segment.keys
    term = np.where(term, at, -1).astype(np.int32)[segment.spelling]
    text = segment.text
    salt = np.array([int(found[:16], 16) for found in segment.hashes], np.uint64)[text]
    draw = scramble(salt + segment.start.astype(np.uint64) * 256 + segment.length)
    chance = MAX_MENTIONS / np.r_[counts, 1][term]
    taken = np.flatnonzero((term >= 0) & (draw / 2.0**64 < chance))
    items = np.flatnonzero((term >= 0) & (segment.series > 0))
    began = segment.first[items].astype(np.int64) - segment.series[items] - np.r_[1, segment.token_ends][text[items]]
    shorts = np.flatnonzero(segment.long_form)
    acronyms = np.c_[term[shorts], term[shorts - segment.long_form[shorts]]]
    return {
        "term": term[taken],
        "draw": draw[taken],
        "spelling": segment.spellings[segment.spelling[taken]],
        "source": np.array([ids[found] for found in segment.hashes], np.uint32)[text[taken]],
        "window": windows(segment, taken, word_ids),
        **{name: getattr(segment, name)[taken] for name in ("start", "length", "kind", "name_type")},
        "series": np.c_[term[items].astype(np.uint64), salt[items] + began.astype(np.uint64)],
        "acronyms": acronyms[(acronyms >= 0).all(1)],
    }


def _commonest(term: np.ndarray, spelling: np.ndarray, opens: np.ndarray) -> np.ndarray:
    """For each term, a mention with its most frequent spelling. One that opens a sentence counts for little."""
    _, mention, which = np.unique(term.astype(np.int64) << 32 | spelling, return_index=True, return_inverse=True)
    votes = np.bincount(which, np.where(opens, 1, 5)).astype(np.int64)
    mention = mention[np.argsort(term[mention].astype(np.int64) << 32 | (2**31 - votes), kind="stable")]
    return mention[np.diff(term[mention], prepend=-1) > 0]


def _read_names(source: np.ndarray, start: np.ndarray, length: np.ndarray, text_of: Callable[[int], str]) -> list[str]:
    names, text, current = [""] * len(source), "", None
    order = np.argsort(source)
    for term, where, left, size in zip(
        *(a.tolist() for a in (order, source[order], start[order], length[order])), strict=True
    ):
        if where != current:
            text, current = text_of(where), where
        names[term] = one_line(text[left : left + size])
    return names
