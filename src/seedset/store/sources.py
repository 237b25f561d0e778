"""Reading documents and their texts."""

import json
import re
from dataclasses import dataclass
from typing import Any

from seedset.errors import SeedsetError
from seedset.store.database import Database


@dataclass(frozen=True, slots=True)
class Source:
    """A distinct text, under the name of one document that holds it."""

    id: int
    hash: str
    fingerprint: str  # equal for copies, which count as one source
    doc: str
    text: str


def require_documents(db: Database) -> None:
    if not db.value("SELECT 1 FROM documents LIMIT 1"):
        raise SeedsetError(f"The workspace {db.path} has no documents. Add some with `seedset add FOLDER`.")


def distinct(db: Database) -> list[int]:
    """One source of each set of copies, in an order that depends on content alone."""
    return [row[0] for row in db.execute("SELECT id, min(hash) FROM sources GROUP BY fingerprint ORDER BY 2")]


def get(db: Database, source: int) -> Source:
    """The source under the first of its documents' names."""
    (row,) = db.execute(
        "SELECT id, hash, fingerprint, (SELECT min(name) FROM documents WHERE source = id), text "
        "FROM sources JOIN texts ON source = id WHERE id = ?",
        source,
    )
    return Source(*row)


def named(db: Database, doc: str) -> Source | None:
    rows = db.execute(
        "SELECT id, hash, fingerprint, name, text FROM documents JOIN texts USING (source) "
        "JOIN sources ON id = documents.source WHERE name = ?",
        doc,
    )
    return Source(*rows[0]) if rows else None


def metadata(db: Database, doc: str) -> dict[str, Any]:
    return json.loads(db.value("SELECT metadata FROM documents WHERE name = ?", doc) or "{}")


def containing(db: Database, phrase: str, limit: int = -1) -> list[int]:
    """Sources that have the phrase's words in a row, best first, one of each set of copies.

    Case, accents and punctuation are ignored, so callers confirm each hit in the text.
    """
    quoted = '"' + re.sub(r'["\0]', " ", phrase) + '"'
    rows = db.execute(
        "SELECT id, min(hash) AS first, rank FROM (SELECT rowid AS id, rank FROM search WHERE search MATCH ?) "
        "JOIN sources USING (id) GROUP BY fingerprint ORDER BY rank, first LIMIT ?",
        quoted,
        limit,
    )
    return [row[0] for row in rows]
