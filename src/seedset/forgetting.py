"""When a text leaves the workspace, what was found in it goes too. People's decisions stay."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache, partial
from typing import Any

from seedset.lists.segments import Segment
from seedset.results import Evidence
from seedset.store import documents, facts, lists, search, sources
from seedset.store.database import Database

_PLACES_TRIED = 5

Record = dict[str, Any]


def drop_unheld(db: Database) -> None:
    """Forget the texts that no document holds any more, with their terms and statements."""
    for segment in documents.stale_segments(db):
        held = documents.drop_unheld_sources(db, segment)
        rest = Segment.from_bytes(documents.get_segment(db, segment)).only(held).to_bytes() if held else None
        documents.replace_segment(db, segment, rest)


def mend_results(db: Database) -> None:
    """In what `grow` and `learn` last found, follow evidence that has moved, and drop rows whose evidence is gone."""
    mender = _Mender(db)
    for name in lists.names(db):
        rows = lists.results(db, name)
        if (mended := mender.rows(rows)) != rows:
            lists.put_results(db, name, mended)
    for relation in filter(None, map(partial(facts.get_relation, db), facts.relation_names(db))):
        if (mended := mender.rows(relation.results)) != relation.results:
            facts.put_relation(db, relation._replace(results=mended))


class _Mender:
    def __init__(self, db: Database) -> None:
        self._db, self._named = db, lru_cache(64)(partial(sources.named, db))

    def rows(self, rows: list[Record]) -> list[Record]:
        kept = (mended for row in rows if (mended := self._row(row))["evidence"] or not row["evidence"])
        return [row | {"rank": rank} for rank, row in enumerate(kept, 1)]

    def _row(self, row: Record) -> Record:
        """A list's row also has a mention inside each of its sentences."""
        mended: Record = {name: [] for name in ("evidence", "mentions") if name in row}
        for at, span in enumerate(Evidence(**span) for span in row["evidence"]):
            for source, shift in self._places(span):
                for name, spans in mended.items():
                    spans.append(asdict(source.span(row[name][at]["start"] + shift, row[name][at]["end"] + shift)))
                break
        return row | mended

    def _places(self, span: Evidence) -> Iterator[tuple[sources.Source, int]]:
        """The sources that have the span's text, its own document first, and how far it has moved."""
        if own := self._named(span.doc):
            at = span.start if own.text.startswith(span.text, span.start) else own.text.find(span.text)
            yield from [(own, at - span.start)] * (at >= 0)
        for source in map(partial(sources.get, self._db), search.containing(self._db, span.text, _PLACES_TRIED)):
            yield from [(source, source.text.find(span.text) - span.start)] * (span.text in source.text)
