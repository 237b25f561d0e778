"""Full-text search. Case, accents and punctuation are ignored, so callers confirm each hit in the text.

Sources come best first, and one of each set of copies.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from seedset.store import sources
from seedset.store.database import Database


def containing(db: Database, phrase: str, limit: int = -1) -> list[int]:
    """Sources that have the phrase's words in a row."""
    return containing_all(db, [phrase], limit)


def containing_all(db: Database, phrases: Iterable[str], limit: int = -1) -> list[int]:
    return _matching(db, " ".join(map(_quoted, phrases)), limit)


def near(db: Database, phrases: Sequence[str], apart: int, limit: int) -> list[int]:
    """Sources with all the phrases at most so many words apart."""
    return _matching(db, f"NEAR({' '.join(map(_quoted, phrases))}, {apart:d})", limit)


def near_any(db: Database, phrase: str, starts: Sequence[str], limit: int) -> list[int]:
    """Sources with the phrase within a few words of any word that starts in one of these ways."""
    query = " OR ".join(f"NEAR({_quoted(phrase)} {_quoted(start)}*, 5)" for start in starts)
    return _matching(db, query, limit) if query else []


def count_having(db: Database, word: str) -> int:
    return db.value("SELECT count(*) FROM search WHERE search MATCH ?", _quoted(word))


def with_characters(db: Database, characters: str) -> Iterator[int]:
    """For what the index has no words for: symbols, and scripts without spaces. It reads only as far as it is asked."""
    sql = "SELECT 1 FROM texts WHERE source = ? AND instr(text, ?)"
    return (source for source in sources.distinct(db) if db.value(sql, source, characters))


def _matching(db: Database, query: str, limit: int) -> list[int]:
    rows = db.execute(
        "SELECT id, min(hash) AS first, rank FROM (SELECT rowid AS id, rank FROM search WHERE search MATCH ?) "
        "JOIN sources USING (id) GROUP BY fingerprint ORDER BY rank, first LIMIT ?",
        query,
        limit,
    )
    return [row[0] for row in rows]


def _quoted(phrase: str) -> str:
    return '"' + re.sub(r'["\0]', " ", phrase) + '"'
