"""Reading documents and their texts."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seedset.errors import SeedsetError, unknown
from seedset.results import Evidence
from seedset.store.database import Database
from seedset.store.documents import UNDER, bounds
from seedset.text.sentences import split_sentences

_REACH = 300  # characters of a sentence on either side of its mention


@dataclass(frozen=True, slots=True)
class Source:
    """A distinct text, under the name of one document that holds it."""

    id: int
    hash: str
    fingerprint: str  # equal for copies, which count as one source
    doc: str
    text: str

    def span(self, start: int, end: int) -> Evidence:
        """A text that ends in a form feed has one after each page, as a PDF's does, and its spans name their page."""
        page = self.text.count("\f", 0, start) + 1 if self.text.endswith("\f") else None
        return Evidence(self.doc, start, end, self.text[start:end], page)

    def sentence(self, mention: Evidence) -> Evidence:
        """The sentence around a mention, cut short if it is very long."""
        left = max(mention.start - _REACH, 0)
        spans = [(left + a, left + b) for a, b in split_sentences(self.text[left : mention.end + _REACH])]
        start = max((a for a, _ in spans if a <= mention.start), default=mention.start)
        end = min((b for _, b in spans if b >= mention.end), default=mention.end)
        return self.span(start, end)


def require_documents(db: Database) -> None:
    if not db.value("SELECT 1 FROM documents LIMIT 1"):
        raise SeedsetError(f"The workspace {db.path} has no documents. Add some with `seedset add FOLDER`.")


def distinct(db: Database) -> list[int]:
    """One source of each set of copies, in an order that depends on content alone."""
    return [row[0] for row in db.execute("SELECT id, min(hash) FROM sources GROUP BY fingerprint ORDER BY 2")]


def get(db: Database, source: int) -> Source:
    """The source under the first of its documents' names."""
    rows = db.execute(
        "SELECT id, hash, fingerprint, (SELECT min(name) FROM documents WHERE source = id), text "
        "FROM sources JOIN texts ON source = id WHERE id = ?",
        source,
    )
    if not rows:
        raise SeedsetError(f"Another command has just taken documents out of {db.path}. Run this again.")
    return Source(*rows[0])


def in_shards(db: Database, ids: Iterable[int], characters: int) -> Iterator[list[Source]]:
    """The sources in runs, each ending as soon as it has that much text."""
    shard, size = [], 0
    for source in ids:
        shard.append(get(db, source))
        if (size := size + len(shard[-1].text)) >= characters:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def named(db: Database, doc: str) -> Source | None:
    rows = db.execute(
        "SELECT id, hash, fingerprint, name, text FROM documents JOIN texts USING (source) "
        "JOIN sources ON id = documents.source WHERE name = ?",
        doc,
    )
    return Source(*rows[0]) if rows else None


def metadata(db: Database, doc: str) -> dict[str, Any]:
    return json.loads(db.value("SELECT metadata FROM documents WHERE name = ?", doc) or "{}")


def names(db: Database, source: int) -> list[str]:
    """The documents that hold a source or a copy of it."""
    sql = "SELECT name FROM documents JOIN sources ON id = source WHERE fingerprint = (SELECT fingerprint FROM sources"
    return [name for (name,) in db.execute(sql + " WHERE id = ?) ORDER BY name", source)]


def names_like(db: Database, part: str, limit: int) -> list[str]:
    sql = "SELECT name FROM documents WHERE instr(lower(name), lower(?)) ORDER BY name LIMIT ?"
    return [name for (name,) in db.execute(sql, part, limit)]


def no_such_document(db: Database, doc: str) -> SeedsetError:
    return unknown("document", doc, names_like(db, Path(doc).stem, 20) or names_like(db, "", 5000))


def in_folder(db: Database, folder: Path) -> dict[int, str]:
    """For each source with a copy in this folder or file, the name of the first such document."""
    rows = db.execute(
        "SELECT copy.id, min(name) FROM documents JOIN sources held ON held.id = source JOIN sources copy "
        f"USING (fingerprint) WHERE {UNDER} GROUP BY copy.id",
        *bounds(folder.expanduser().resolve()),
    )
    if not rows:
        raise SeedsetError(f"No document was added from {str(folder)!r}. Name the folder by its path from here.")
    return dict(rows)


def extraction_progress(db: Database) -> tuple[int, int]:
    """How many distinct sources `extract` has read, and how many there are."""
    done = "SELECT count(DISTINCT fingerprint) FROM statements JOIN sources ON id = source"
    return db.value(done), db.value("SELECT count(DISTINCT fingerprint) FROM sources")


def first_names(db: Database) -> dict[int, str]:
    return dict(db.execute("SELECT source, min(name) FROM documents GROUP BY source"))
