"""Lists: what people decided about their terms, and what the last `grow` found."""

import json
from collections.abc import Sequence
from typing import Any

from seedset.errors import SeedsetError, unknown
from seedset.store.database import Database


def names(db: Database) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM lists ORDER BY name")]


def require(db: Database, name: str) -> None:
    if name not in (known := names(db)):
        raise unknown("list", name, known)


def decide(db: Database, name: str, key: str, term: str, *, member: bool) -> None:
    """Record that a term is in a list or is not, making the list if it is new. `key` is equal for its spellings."""
    db.execute("INSERT OR IGNORE INTO lists VALUES (?)", name)
    db.execute("INSERT OR REPLACE INTO list_decisions VALUES (?, ?, ?, ?)", name, key, term, member)


def forget(db: Database, name: str, key: str) -> None:
    db.execute("DELETE FROM list_decisions WHERE list = ? AND key = ?", name, key)


def decided(db: Database, name: str, *, member: bool) -> list[str]:
    """A list's seeds and accepted terms, or else its negatives."""
    rows = db.execute("SELECT term FROM list_decisions WHERE list = ? AND member = ? ORDER BY key", name, member)
    return [term for (term,) in rows]


def ban_pattern(db: Database, name: str, pattern: str) -> None:
    db.execute("INSERT OR IGNORE INTO banned_patterns VALUES (?, ?)", name, pattern)


def unban_pattern(db: Database, name: str, pattern: str) -> None:
    db.execute("DELETE FROM banned_patterns WHERE list = ? AND pattern = ?", name, pattern)


def banned_patterns(db: Database, name: str) -> list[str]:
    return [row[0] for row in db.execute("SELECT pattern FROM banned_patterns WHERE list = ? ORDER BY 1", name)]


def put_results(db: Database, name: str, rows: Sequence[dict[str, Any]]) -> None:
    db.execute("DELETE FROM list_results WHERE list = ?", name)
    db.execute_many("INSERT INTO list_results VALUES (?, ?, ?)", [(name, row["rank"], json.dumps(row)) for row in rows])


def results(db: Database, name: str) -> list[dict[str, Any]]:
    rows = db.execute("SELECT row FROM list_results WHERE list = ? ORDER BY rank", name)
    return [json.loads(row) | {"list": name} for (row,) in rows]


def held_terms(db: Database) -> dict[str, list[str]]:
    """Each list's seeds and results."""
    held: dict[str, list[str]] = {}
    for name, term in db.execute(
        "SELECT list, term FROM list_decisions WHERE member "
        "UNION ALL SELECT list, json_extract(row, '$.term') FROM list_results"
    ):
        held.setdefault(name, []).append(term)
    return held


def rename(db: Database, name: str, new_name: str) -> None:
    with db.transaction():
        require(db, name)
        if new_name in names(db):
            raise SeedsetError(f"There is already a list {new_name!r}. Choose another name, or delete that one first.")
        db.execute("UPDATE lists SET name = ? WHERE name = ?", new_name, name)


def delete(db: Database, name: str) -> None:
    with db.transaction():
        require(db, name)
        db.execute("DELETE FROM lists WHERE name = ?", name)
