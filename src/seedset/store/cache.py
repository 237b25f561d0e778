"""What can be computed again, and the workspace's settings."""

import json
from collections.abc import Iterable, Mapping

from xxhash import xxh3_128_hexdigest

from seedset.store.database import Database

_PART = 2**28  # bytes; SQLite holds no more than a billion in one value


def get(db: Database, kind: str, keys: Iterable[str]) -> dict[str, bytes]:
    """The values that are cached, of those asked for. `kind` names the computation and its model."""
    sql = "SELECT key, value FROM cache WHERE kind = ? AND key IN (SELECT value FROM json_each(?))"
    return dict(db.execute(sql, kind, json.dumps(list(keys))))


def of_sources(db: Database, sources: Iterable[int]) -> dict[str, dict[str, bytes]]:
    """All the values of these sources, by kind and key."""
    found: dict[str, dict[str, bytes]] = {}
    sql = "SELECT kind, key, value FROM cache WHERE source IN (SELECT value FROM json_each(?))"
    for kind, key, value in db.execute(sql, json.dumps(list(sources))):
        found.setdefault(kind, {})[key] = value
    return found


def put(db: Database, kind: str, values: Mapping[str, bytes], source: int | None = None) -> None:
    """Values given a `source` are dropped with it."""
    sql = "INSERT OR REPLACE INTO cache SELECT ?1, ?2, ?3, ?4 WHERE ?3 IS NULL OR ?3 IN (SELECT id FROM sources)"
    if values:
        db.execute_many(sql, [(kind, key, source, value) for key, value in values.items()])


def get_derived(db: Database, name: str, revision: str | None = None) -> bytes:
    """Something computed from the whole corpus at this revision, or else at any. It is empty if there is none."""
    sql = "SELECT value FROM derived WHERE name = ?1 AND ifnull(?2, revision) = revision ORDER BY part"
    return b"".join(part for (part,) in db.execute(sql, name, revision))


def put_derived(db: Database, name: str, value: bytes, revision: str) -> None:
    """Keep the value, unless the corpus has moved on from the `revision` that it was computed from."""
    with db.transaction():
        if revision == corpus_revision(db):
            db.execute("DELETE FROM derived WHERE name = ?", name)
            for part, at in enumerate(range(0, len(value), _PART)):
                piece = memoryview(value)[at : at + _PART]
                db.execute("INSERT INTO derived VALUES (?, ?, ?, ?)", name, part, revision, piece)


def corpus_revision(db: Database) -> str:
    """Changes whenever a source comes or goes, because their ids are never reused."""
    return db.value("SELECT count(*) || '-' || ifnull(max(id), 0) FROM sources")


def documents_revision(db: Database) -> str:
    """Also changes when a source gains or loses a name."""
    return xxh3_128_hexdigest(db.value("SELECT json_group_array(source || ' ' || name) FROM documents").encode())


def get_setting(db: Database, name: str) -> str | None:
    return db.value("SELECT value FROM settings WHERE name = ?", name)


def put_setting(db: Database, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
