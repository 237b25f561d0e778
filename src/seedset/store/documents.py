"""Writing documents, their sources and their segments."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from seedset.readers.files import storable
from seedset.store.database import Database

#: Whether a row came from a file or from under a folder, given its `bounds`.
UNDER = "(origin = ? OR origin >= ? AND origin < ?)"


def bounds(path: Path) -> tuple[str, str, str]:
    name = storable(str(path))
    return name, name.rstrip(os.sep) + os.sep, name.rstrip(os.sep) + chr(ord(os.sep) + 1)


@dataclass(frozen=True, slots=True)
class Entry:
    """A document as the workspace lists it."""

    name: str
    hash: str
    origin: str
    metadata: str


def entry(db: Database, name: str) -> Entry | None:
    rows = db.execute(
        "SELECT name, hash, origin, metadata FROM documents JOIN sources ON id = source WHERE name = ?", name
    )
    return Entry(*rows[0]) if rows else None


def has_source(db: Database, hash: str) -> bool:
    return bool(db.value("SELECT 1 FROM sources WHERE hash = ?", hash))


def put_segment(db: Database, arrays: bytes, texts: Iterable[tuple[str, str, str]]) -> None:
    """Save a segment with its sources, each a hash, a fingerprint and a text."""
    segment = db.value("INSERT INTO segments (arrays) VALUES (?) RETURNING id", arrays)
    for hash, fingerprint, text in texts:
        sql = "INSERT INTO sources (hash, fingerprint, segment, length) VALUES (?, ?, ?, ?) RETURNING id"
        source = db.value(sql, hash, fingerprint, segment, len(text))
        db.execute("INSERT INTO texts VALUES (?, ?)", source, text)
    db.execute(
        "INSERT INTO search (rowid, text) SELECT id, text FROM sources JOIN texts ON source = id WHERE segment = ?",
        segment,
    )


def put_placeholders(db: Database, sources: Iterable[int]) -> None:
    """Give a scratch workspace these ids of sources, with no text, so that it can cache what is read in them."""
    segment = db.value("INSERT INTO segments (arrays) VALUES (x'') RETURNING id")
    db.execute_many("INSERT INTO sources VALUES (?1, ?1, ?1, ?2, 0)", [(source, segment) for source in sources])


def put_entries(db: Database, entries: Sequence[Entry]) -> None:
    db.execute_many(
        "INSERT OR REPLACE INTO documents VALUES (?, (SELECT id FROM sources WHERE hash = ?), ?, ?)",
        [(entry.name, entry.hash, entry.origin, entry.metadata) for entry in entries],
    )


def held_from(db: Database, origin: str) -> dict[str, str]:
    """The hash of each of a file's documents, by name."""
    return dict(db.execute("SELECT name, hash FROM documents JOIN sources ON id = source WHERE origin = ?", origin))


def origins_under(db: Database, path: Path) -> list[str]:
    """The files at or under an absolute path that have documents or were skipped."""
    sql = f"SELECT origin FROM documents WHERE {UNDER} UNION SELECT origin FROM skipped WHERE {UNDER}"
    return [origin for (origin,) in db.execute(sql, *bounds(path) * 2)]


def delete(db: Database, names: Iterable[str]) -> None:
    db.execute_many("DELETE FROM documents WHERE name = ?", [(name,) for name in names])


def stamp(db: Database, origin: str) -> str | None:
    return db.value("SELECT stamp FROM files WHERE origin = ?", origin)


def put_file(db: Database, origin: str, stamp: str | None, problems: Sequence[tuple[str, str]]) -> None:
    """Record how a file was read, with the places in it that could not be and their reasons, in place of the last."""
    db.execute("DELETE FROM files WHERE origin = ?", origin)
    db.execute("DELETE FROM skipped WHERE origin = ?", origin)
    if stamp:
        db.execute("INSERT INTO files VALUES (?, ?)", origin, stamp)
    if problems:
        db.execute_many("INSERT OR REPLACE INTO skipped VALUES (?, ?, ?)", [(origin, *row) for row in problems])


def stale_segments(db: Database) -> list[int]:
    """The segments with a source that no document holds any more."""
    sql = "SELECT DISTINCT segment FROM sources WHERE id NOT IN (SELECT source FROM documents)"
    return [segment for (segment,) in db.execute(sql)]


def drop_unheld_sources(db: Database, segment: int) -> set[str]:
    """Delete a segment's sources that no document holds, and return the hashes of the rest."""
    unheld = "SELECT id FROM sources WHERE segment = ? AND NOT EXISTS (SELECT 1 FROM documents WHERE source = id)"
    db.execute(
        f"INSERT INTO search (search, rowid, text) SELECT 'delete', source, text FROM texts WHERE source IN ({unheld})",
        segment,
    )
    db.execute(f"DELETE FROM sources WHERE id IN ({unheld})", segment)
    db.execute("DELETE FROM derived")
    db.execute("DELETE FROM cache WHERE source IS NULL")  # Its keys may quote them.
    return {hash for (hash,) in db.execute("SELECT hash FROM sources WHERE segment = ?", segment)}


def get_segment(db: Database, segment: int) -> bytes:
    return db.value("SELECT arrays FROM segments WHERE id = ?", segment)


def replace_segment(db: Database, segment: int, arrays: bytes | None) -> None:
    if arrays is None:
        db.execute("DELETE FROM segments WHERE id = ?", segment)
    else:
        db.execute("UPDATE segments SET arrays = ? WHERE id = ?", arrays, segment)


def segments_around(db: Database, source: int) -> tuple[list[int], list[int]]:
    """The segments that were written up to a source's, and those written since."""
    rows = db.execute("SELECT segment, min(id) > ? FROM sources GROUP BY segment", source)
    return [segment for segment, since in rows if not since], [segment for segment, since in rows if since]


def distinct_by_hash(db: Database) -> dict[str, int]:
    """The hash and id of one source of each set of copies."""
    return dict(db.execute("SELECT min(hash), id FROM sources GROUP BY fingerprint"))


def skipped_in(db: Database, origin: str) -> list[tuple[str, str]]:
    return db.execute("SELECT place, reason FROM skipped WHERE origin = ? ORDER BY rowid", origin)


def skipped(db: Database) -> list[tuple[str, str]]:
    return db.execute("SELECT place, reason FROM skipped ORDER BY origin, rowid")


def totals(db: Database) -> tuple[int, int, int]:
    """How many documents, distinct sources and characters in those."""
    sql = "SELECT count(*), ifnull(sum(length), 0) FROM (SELECT min(hash), length FROM sources GROUP BY fingerprint)"
    return db.value("SELECT count(*) FROM documents"), *db.execute(sql)[0]
