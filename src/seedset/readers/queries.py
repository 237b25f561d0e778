"""Files of queries for `ask`, and of example pairs for `learn`."""

from collections import Counter
from pathlib import Path
from typing import Any

from seedset.readers import tac
from seedset.readers.files import Unreadable, read_jsonl, read_text
from seedset.readers.tables import read_table

_YES, _NO = ("", "yes", "y", "true", "1", "+", "positive"), ("no", "n", "false", "0", "-", "negative")
_EXAMPLE = 'Write a line like {"id": "q1", "name": "Ada Roe", "slots": ["parents"]}.'

Pair = tuple[str, str]


def read_queries(path: Path) -> list[tac.EntryPoint]:
    """JSON Lines with `name` and optionally `id`, `slots`, `type` and `doc`; or TAC's XML."""
    if read_text(path).lstrip().startswith("<"):
        return tac.read_queries(path)
    queries = [_query(record, number, f"{path}, line {number}") for number, record in read_jsonl(path)]
    if not queries:
        raise Unreadable(path, "no queries", _EXAMPLE)
    queries = list(dict.fromkeys(queries))
    for name, count in Counter(query.id for query in queries).items():
        if count > 1:
            raise Unreadable(path, f"two queries have the id {name!r}", "Give each its own.")
    return queries


def _query(record: dict[str, Any], number: int, place: str) -> tac.EntryPoint:
    record = {field.strip().lower(): value for field, value in record.items()}

    def text(field: str) -> str | None:
        value = record.get(field)
        if isinstance(value, bool | list | dict):
            raise Unreadable(place, f"the {field} is not text", _EXAMPLE)
        return None if value in (None, "") else str(value)

    name, slots = text("name"), record.get("slots") or record.get("slot") or []
    slots = [slots] if isinstance(slots, str) else slots
    if not name:
        raise Unreadable(place, "no name", _EXAMPLE)
    if not isinstance(slots, list) or not all(isinstance(slot, str) for slot in slots):
        raise Unreadable(place, "the slots are not a list of names", _EXAMPLE)
    key = text("id") or str(number)
    return tac.EntryPoint(key, name, tuple(slots), (text("type") or "").strip(" .") or None, text("doc"), key)


def read_pairs(path: Path) -> tuple[list[Pair], list[Pair]]:
    """The examples and counter-examples of a table with `subject`, `object` and optionally `label` (yes or no)."""
    rows = read_table(path, ["subject", "object"], optional=["label"])
    for row in rows:
        if row["label"].lower() not in _YES + _NO:
            raise Unreadable(
                path, f"the label {row['label']!r} is neither yes nor no", "Write one of those, or nothing."
            )
    return tuple([(r["subject"], r["object"]) for r in rows if r["label"].lower() in labels] for labels in (_YES, _NO))  # type: ignore[return-value]
