"""Sentences with two marked arguments and their relation: OpenNRE's JSON Lines, or the CSV of Angeli et al. 2014."""

import csv
import html
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seedset.errors import log
from seedset.readers.files import Unreadable, parse_object, read_text

Span = tuple[int, int]

_EXAMPLE = '{"text": "Ada lives in Leeds.", "h": {"pos": [0, 3]}, "t": {"pos": [13, 18]}, "relation": "lives_in"}'
_OFFSETS = [f"{argument}charoffset{side}" for argument in ("entity", "slotvalue") for side in ("begin", "end")]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Spans are in code points, end exclusive. `relation` and the arguments' `types` are empty where not given."""

    text: str
    head: Span
    tail: Span
    relation: str = ""
    types: tuple[str, str] = ("", "")
    id: str | int = ""


def read_sentences(path: Path, *, labelled: bool = True) -> list[Sentence]:
    """A file's sentences. One without an `id` gets its place among them, from 0."""
    text = read_text(path)
    records = _json_records(text, path) if text.lstrip().startswith(("{", "[")) else _csv_records(text, path)
    sentences = [_sentence(record, place, number, labelled) for number, (place, record) in enumerate(records)]
    if not sentences:
        raise Unreadable(path, "no sentences", f"Give Angeli's CSV, or JSON Lines such as {_EXAMPLE}")
    if empty := [one.id for one in sentences if one.head[0] == one.head[1] or one.tail[0] == one.tail[1]]:
        log.warning(
            "%s: %d arguments are empty (first in sentence %s); the next word stands in.", path, len(empty), empty[0]
        )
    return sentences


def _json_records(text: str, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), 1):
        if line.strip():
            place = f"{path}, line {number}"
            yield place, parse_object(line, place)


def _csv_records(text: str, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Angeli's rows as OpenNRE's records. The offsets index the HTML-escaped sentence, and the header recurs."""
    lines = io.StringIO(text, newline="").readlines()
    top = next((number for number, line in enumerate(lines) if _OFFSETS[0] in line.lower()), len(lines))
    if top == len(lines):
        return
    rows = csv.reader(lines[top:], delimiter=max(",;\t|", key=lines[top].count), skipinitialspace=True)
    try:
        header = [cell.strip().lower() for cell in next(rows)]
        if missing := [column for column in ("sentence", *_OFFSETS) if column not in header]:
            raise Unreadable(path, f"no column {missing[0]!r}", "Keep the header of Angeli's CSV.")
        for cells in rows:
            row, place = dict(zip(header, cells, strict=False)), f"{path}, line {top + rows.line_num}"
            if "".join(cells).strip() and row.get(_OFFSETS[0], "").strip().lower() != _OFFSETS[0]:
                yield place, _unescaped(row, place)
    except csv.Error as error:
        raise Unreadable(f"{path}, line {top + rows.line_num}", "not valid CSV", "Check its quotes.") from error


def _unescaped(row: dict[str, str], place: str) -> dict[str, Any]:
    raw, offsets = row.get("sentence", ""), [row.get(column) for column in _OFFSETS]
    record: dict[str, Any] = {"text": html.unescape(raw), "relation": row.get("relation"), "id": row.get("key")}
    for key, pair in (("h", offsets[:2]), ("t", offsets[2:])):
        record[key] = {"pos": [len(html.unescape(raw[:at])) for at in _span(pair, len(raw), place)]}
    return record


def _sentence(record: dict[str, Any], place: str, number: int, labelled: bool) -> Sentence:
    text, tokens = record.get("text"), record.get("token")
    if text is None and isinstance(tokens, list):  # OpenNRE's other form, whose positions count tokens
        tokens = list(map(str, tokens))
        text = " ".join(tokens)
    else:
        tokens = None
    arguments = [record.get("h"), record.get("t")]
    if not isinstance(text, str) or not all(isinstance(one, dict) and "pos" in one for one in arguments):
        raise Unreadable(place, 'no "text", or no "pos" in "h" or "t"', f"Write each line like {_EXAMPLE}")
    relation = "" if record.get("relation") is None else record["relation"]
    if labelled and (not isinstance(relation, str | int) or not str(relation).strip()):
        raise Unreadable(place, 'no "relation"', 'Give each line one label, or "no_relation" where none holds.')
    head, tail = (_argument(record[key]["pos"], text, tokens, place) for key in "ht")
    head_type, tail_type = (str(record[key].get("type") or "").strip().upper() for key in "ht")
    name = record.get("id")
    name = name if isinstance(name, str | int) and name != "" else number
    text = text.encode(errors="replace").decode()  # JSON can spell half a surrogate pair, which no tokenizer takes.
    return Sentence(text, head, tail, str(relation).strip(), (head_type, tail_type), name)


def _argument(position: Any, text: str, tokens: list[str] | None, place: str) -> Span:
    start, end = _span(position, len(text if tokens is None else tokens), place)
    if tokens is not None:
        start, end = len(" ".join(tokens[:start])), len(" ".join(tokens[:end]))
    words = text[start:end].lstrip()
    return end - len(words), end - len(words) + len(words.rstrip())


def _span(position: Any, length: int, place: str) -> Span:
    try:
        start, end = map(float, position if isinstance(position, list) else ())
    except (TypeError, ValueError, OverflowError):
        start = end = -1.0
    if not (0 <= start <= end + 1 <= length + 1 and start.is_integer() and end.is_integer()):
        raise Unreadable(
            place,
            f"{position!r} is not a span of its sentence, whose length is {length}",
            "Give a start and an end, counted from 0, the end exclusive.",
        )
    return int(start), int(max(start, end))  # KBP37 spells an empty argument with its end just before its start.
