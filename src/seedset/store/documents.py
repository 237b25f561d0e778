"""Writing documents, their sources and their segments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from seedset.store.database import Database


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
    db.execute("DELETE FROM derived")


def put_entries(db: Database, entries: Sequence[Entry]) -> None:
    db.execute_many(
        "INSERT OR REPLACE INTO documents VALUES (?, (SELECT id FROM sources WHERE hash = ?), ?, ?)",
        [(entry.name, entry.hash, entry.origin, entry.metadata) for entry in entries],
    )


def names_from(db: Database, origin: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM documents WHERE origin = ?", origin)]


def delete(db: Database, names: Iterable[str]) -> None:
    db.execute_many("DELETE FROM documents WHERE name = ?", [(name,) for name in names])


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


def segments(db: Database) -> Iterator[bytes]:
    for (segment,) in db.execute("SELECT id FROM segments"):
        yield get_segment(db, segment)


def distinct_by_hash(db: Database) -> dict[str, int]:
    """The hash and id of one source of each set of copies."""
    return dict(db.execute("SELECT min(hash), id FROM sources GROUP BY fingerprint"))


def put_skipped(db: Database, origin: str, problems: Sequence[tuple[str, str]]) -> None:
    """Record the places in a file that could not be read, each with its reason, in place of those from before."""
    db.execute("DELETE FROM skipped WHERE origin = ?", origin)
    db.execute_many("INSERT OR REPLACE INTO skipped VALUES (?, ?, ?)", [(origin, *problem) for problem in problems])


def skipped(db: Database) -> list[tuple[str, str]]:
    return db.execute("SELECT place, reason FROM skipped ORDER BY origin, rowid")


def totals(db: Database) -> tuple[int, int, int]:
    """How many documents, distinct sources and characters in those."""
    sql = "SELECT count(*), ifnull(sum(length), 0) FROM (SELECT min(hash), length FROM sources GROUP BY fingerprint)"
    return db.value("SELECT count(*) FROM documents"), *db.execute(sql)[0]
