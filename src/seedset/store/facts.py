"""Learned relations, extracted statements, and people's decisions about facts and names."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from seedset.store.database import Database


class StoredRelation(NamedTuple):
    name: str
    lesson: dict[str, Any]
    model: bytes
    results: list[dict[str, Any]]


def relation_names(db: Database) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM relations ORDER BY name")]


def get_relation(db: Database, name: str) -> StoredRelation | None:
    for lesson, model, results in db.execute("SELECT lesson, model, results FROM relations WHERE name = ?", name):
        return StoredRelation(name, json.loads(lesson), model, json.loads(results))
    return None


def put_relation(db: Database, relation: StoredRelation) -> None:
    name, lesson, model, results = relation
    db.execute(
        "INSERT OR REPLACE INTO relations VALUES (?, ?, ?, ?)", name, json.dumps(lesson), model, json.dumps(results)
    )


def unextracted(db: Database, finder: str, version: str) -> dict[int, int]:
    """The length of each source that is still to be read, by id; one of each set of copies."""
    rows = db.execute(
        "SELECT id, length FROM (SELECT id, length, min(hash) AS first FROM sources GROUP BY fingerprint) "
        "WHERE id NOT IN (SELECT source FROM statements WHERE finder = ? AND version = ?) ORDER BY first",
        finder,
        version,
    )
    return dict(rows)


def put_statements(db: Database, finder: str, version: str, found: dict[int, list[Any]]) -> None:
    """Each source's statements, unless the source has gone in the meantime."""
    sql = "INSERT OR REPLACE INTO statements SELECT ?, id, ?, ? FROM sources WHERE id = ?"
    db.execute_many(sql, [(finder, version, json.dumps(rows), source) for source, rows in found.items()])


def statements(db: Database, finder: str, version: str) -> Iterator[tuple[int, list[Any]]]:
    """The id and statements of each extracted source, one of each set of copies."""
    rows = db.execute(
        "SELECT id, found, min(hash) FROM statements JOIN sources ON id = source "
        "WHERE finder = ? AND version = ? GROUP BY fingerprint ORDER BY 3",
        finder,
        version,
    )
    return ((source, json.loads(found)) for source, found, _ in rows)


def decisions(db: Database) -> list[tuple[str, str, str, bool]]:
    """Each decided fact's subject, relation and object, and whether it was accepted."""
    return db.execute("SELECT subject, relation, object, accepted FROM fact_decisions ORDER BY 2, 1, 3")


def put_decision(db: Database, key: tuple[str, str, str], subject: str, object_: str, accepted: bool) -> None:
    db.execute("INSERT OR REPLACE INTO fact_decisions VALUES (?, ?, ?, ?, ?, ?)", *key, subject, object_, accepted)


def delete_decisions(db: Database, facts: Sequence[tuple[str, str, str]]) -> None:
    db.execute_many("DELETE FROM fact_decisions WHERE (subject, relation, object) = (?, ?, ?)", facts)


def merges(db: Database) -> list[tuple[str, str]]:
    """Each alias, and the name that it goes by."""
    return db.execute("SELECT alias, name FROM merged_names ORDER BY key")


def put_merges(db: Database, name: str, aliases: dict[str, str]) -> None:
    """The aliases are given by their keys."""
    db.execute_many(
        "INSERT OR REPLACE INTO merged_names VALUES (?, ?, ?)", [(*alias, name) for alias in aliases.items()]
    )


def splits(db: Database) -> list[tuple[str, str, str]]:
    """Each name, the new name that it has in a document, and that document."""
    return db.execute("SELECT name, new_name, doc FROM split_names ORDER BY key, doc")


def put_split(db: Database, key: str, name: str, new_name: str, docs: Iterable[str]) -> None:
    db.execute_many(
        "INSERT OR REPLACE INTO split_names VALUES (?, ?, ?, ?)", [(key, doc, name, new_name) for doc in docs]
    )


def delete_names(db: Database, aliases: Iterable[str], new_names: Iterable[str]) -> None:
    """Undo the merges of these aliases and the splits into these names."""
    with db.transaction():
        db.execute_many("DELETE FROM merged_names WHERE alias = ?", [(alias,) for alias in aliases])
        db.execute_many("DELETE FROM split_names WHERE new_name = ?", [(name,) for name in new_names])
