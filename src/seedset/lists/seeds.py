"""Finding the terms that a user names, whether or not they were spotted."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice

import numpy as np

from seedset.entities.spellings import key_hash
from seedset.errors import SeedsetError, log
from seedset.lists.index import Index
from seedset.lists.sampling import MAX_MENTIONS, windows
from seedset.lists.segments import analyse_spans
from seedset.readers.seeds import Seeds
from seedset.results import one_line
from seedset.store import search, sources
from seedset.store.database import Database
from seedset.text.matching import term_pattern

_MARGIN = 80  # characters of context
_REPORTED = 10


def resolve(
    lists: Sequence[Seeds], row_of: Mapping[str, int], names: Sequence[str], place: str
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The rows of each list's members and negatives. Terms with no row are reported, with near ones among `names`."""
    for seeds in lists:
        if not any(term in row_of for term in seeds.members):
            why = " ".join(_not_found(term, names, place) for term in seeds.members[:5])
            raise SeedsetError(
                f"The list {seeds.list!r} has no seed to grow from. {why or 'Name a few of its members.'}"
            )
        rejected = {row_of[term] for term in seeds.negatives if term in row_of}
        if both := [term for term in seeds.members if row_of.get(term) in rejected]:
            raise SeedsetError(f"{both[0]!r} is given both as in {seeds.list!r} and as not in it. Leave one out.")
    missing = sorted({term for seeds in lists for term in (*seeds.members, *seeds.negatives)} - set(row_of))
    for term in missing[:_REPORTED]:
        log.warning("%s It was left out.", _not_found(term, names, place))
    if missing[_REPORTED:]:
        log.warning("These do not occur either: %s.", ", ".join(missing[_REPORTED:]))

    def rows(terms: Sequence[str]) -> np.ndarray:
        return np.array(sorted({row_of[term] for term in terms if term in row_of}), np.int64)

    members = [rows(seeds.members) for seeds in lists]
    for (one, ours), (other, theirs) in combinations(zip(lists, map(set, members), strict=True), 2):
        if shared := [term for term in one.members if row_of.get(term) in ours & theirs]:
            log.warning("In both %r and %r: %s.", one.list, other.list, ", ".join(shared))
    return members, [rows(seeds.negatives) for seeds in lists]


def locate(db: Database, index: Index, term: str) -> Index | None:
    """An index of this one term, or None if no document has it."""
    row = index.find(term)
    return _search(db, index, term) if row is None else index.take(np.array([row]))


def _search(db: Database, index: Index, term: str) -> Index | None:
    pattern = term_pattern(term)
    found = (sources.get(db, source) for source in search.containing(db, term, 5 * MAX_MENTIONS))
    hits = list(islice(((source, match) for source in found for match in pattern.finditer(source.text)), MAX_MENTIONS))
    if not hits:
        return None
    start, end = np.array([match.span() for _, match in hits]).T
    left = np.maximum(start - _MARGIN, 0)
    snippets = {str(at): source.text[left[at] : end[at] + _MARGIN] for at, (source, _) in enumerate(hits)}
    segment = analyse_spans(snippets, np.c_[start - left, end - left].tolist())
    name, pairs = one_line(hits[0][1][0]), np.zeros((2, 0), np.int32)
    return Index(
        words=index.words,
        names=[name],
        keys=np.array([key_hash(name)], np.uint64),
        counts=np.array([len(hits)]),
        source_counts=np.array([len({source.id for source, _ in hits})]),
        mention_ends=np.array([len(hits)]),
        source=np.array([source.id for source, _ in hits]),
        start=start,
        length=end - start,
        kind=segment.kind,
        name_type=segment.name_type,
        window=windows(segment, np.arange(len(hits)), index.word_id),
        series=pairs,
        acronyms=pairs,
    )


def _not_found(term: str, names: Sequence[str], place: str) -> str:
    """Say that a term does not occur, and suggest the near ones that do."""
    from rapidfuzz import fuzz, process

    near = process.extract(term, names, scorer=fuzz.ratio, processor=str.casefold, limit=3, score_cutoff=78)
    remedy = f"Did you mean {' or '.join(repr(name) for name, *_ in near)}?" if near else "Check its spelling."
    return f"{term!r} does not occur in {place}. {remedy}"
