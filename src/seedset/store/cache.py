"""What can be computed again, and the workspace's settings."""

import json
from collections.abc import Iterable, Mapping

from seedset.store.database import Database


def get(db: Database, kind: str, keys: Iterable[str]) -> dict[str, bytes]:
    """The values that are cached, of those asked for. `kind` names the computation and its model."""
    sql = "SELECT key, value FROM cache WHERE kind = ? AND key IN (SELECT value FROM json_each(?))"
    return dict(db.execute(sql, kind, json.dumps(list(keys))))


def put(db: Database, kind: str, values: Mapping[str, bytes], source: int | None = None) -> None:
    """Values given a `source` are dropped with it."""
    sql = "INSERT OR REPLACE INTO cache SELECT ?1, ?2, ?3, ?4 WHERE ?3 IS NULL OR ?3 IN (SELECT id FROM sources)"
    if values:
        db.execute_many(sql, [(kind, key, source, value) for key, value in values.items()])


def get_derived(db: Database, name: str) -> bytes | None:
    """Something computed from the whole corpus, unless the corpus has changed since."""
    return db.value("SELECT value FROM derived WHERE name = ?", name)


def put_derived(db: Database, name: str, value: bytes, revision: str) -> None:
    """Keep the value, unless the corpus has moved on from the `revision` that it was computed from."""
    with db.transaction():
        if revision == corpus_revision(db):
            db.execute("INSERT OR REPLACE INTO derived VALUES (?, ?)", name, value)


def corpus_revision(db: Database) -> str:
    """Changes whenever a source comes or goes, because their ids are never reused."""
    return db.value("SELECT count(*) || '-' || ifnull(max(id), 0) FROM sources")


def get_setting(db: Database, name: str) -> str | None:
    return db.value("SELECT value FROM settings WHERE name = ?", name)


def put_setting(db: Database, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
