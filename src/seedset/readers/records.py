"""Documents that come as records with a text field: JSON, tables, Parquet, and objects in Python."""

import codecs
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from xxhash import xxh3_64_hexdigest

from seedset.readers import limits
from seedset.readers.files import Unreadable, decode, parse_object, storable
from seedset.readers.parts import Part
from seedset.readers.tables import cell_text, heading, tables

NO_TEXT = "no text"
_TEXT_COLUMNS = ("text", "body", "content")
_NAME_THE_COLUMN = 'Call it "text", or name it with --text-column.'


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)


Found = Iterator[Document | Unreadable]


def document(name: str, text: str, metadata: dict[str, Any] | None = None, place: str = "") -> Document | Unreadable:
    if len(text) > limits.DOCUMENT_CHARACTERS:
        remedy = f"Split it into documents of under {limits.DOCUMENT_CHARACTERS:,} characters."
        return Unreadable(place or name, "too large", remedy)
    if not text or text.isspace():
        return Unreadable(place or name, NO_TEXT, "It is empty; or, if it is a scan, it needs OCR first.")
    return Document(storable(name), storable(text), metadata or {})


def _text_columns(named: str | None) -> tuple[str, ...]:
    return (heading(named), *_TEXT_COLUMNS) if named else _TEXT_COLUMNS


def _from_record(
    record: Mapping[Any, Any], text_column: str | None, place: str, name: str = ""
) -> Document | Unreadable:
    """With no id and no `name` to fall back on, a document is named for its text."""
    rest = {str(key): None if _missing(value) else value for key, value in record.items()}
    fields = {heading(key): key for key in sorted(rest)}
    column = next((fields[wanted] for wanted in _text_columns(text_column) if wanted in fields), None)
    if column is None:
        return Unreadable(place, 'no "text" field', _NAME_THE_COLUMN)
    text, own = rest.pop(column), rest.pop(fields.get("id", "id"), None)
    if not isinstance(text, str | None):
        return Unreadable(place, 'no "text" field', f"Its {column!r} is not a string.")
    name = cell_text("" if own is None else own).strip() or name
    return document(name or f"text:{xxh3_64_hexdigest(storable(text or '').encode())}", text or "", rest, place)


def _missing(value: Any) -> bool:
    """NaN, pandas' NA, or bytes such as a picture."""
    return (isinstance(value, float) and value != value) or type(value).__name__ in ("NAType", "NaTType", "bytes")


def _numbered(part: Part, name: str, records: Iterable[tuple[int, Any]]) -> Found:
    last = 0
    for number, record in records:
        if number - last > limits.BARREN_ROWS:
            raise Unreadable(name, "too many lines without text", f"Reading stopped at line {number:,}. Mend the file.")
        if record is None:
            continue
        place = f"{name}, line {number}"
        if isinstance(record, Mapping):
            record = _from_record(record, part.text_column, place, f"{name}:{number}")
        elif not isinstance(record, Unreadable):
            record = Unreadable(place, "not a JSON object", 'Write each as {"id": ..., "text": "..."}.')
        last = number if isinstance(record, Document) else last
        yield record


def read_json(part: Part) -> Found:
    """JSON Lines is streamed. An array, or an encoding wider than a byte, has to be read whole."""
    head = part.head(1000).removeprefix(codecs.BOM_UTF8).lstrip()
    lines: Iterable[bytes] = part.lines()
    if part.kind == ".json" or b"\0" in head[:4] or head.startswith(b"[") or b"}\r{" in head:
        text = part.text()
        try:
            whole = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            lines = text.encode(errors="replace").splitlines()
        else:
            return _numbered(part, part.name, enumerate(whole if isinstance(whole, list) else [whole], 1))
    return _numbered(part, part.name, ((n, _line(line, f"{part.name}, line {n}")) for n, line in enumerate(lines, 1)))


def _line(line: bytes, place: str) -> dict[str, Any] | Unreadable | None:
    try:
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = decode(line, place)
        return parse_object(text, place) if text.strip() else None
    except Unreadable as problem:
        return problem


def read_rows(part: Part) -> Found:
    found = tables(part, lambda headings: any(wanted in headings for wanted in _text_columns(part.text_column)))
    if not found and part.read().strip():
        raise Unreadable(part.name, 'no "text" column', _NAME_THE_COLUMN)
    return chain.from_iterable(_numbered(part, table.name, table.records()) for table in found)


def read_parquet(part: Part) -> Found:
    from pyarrow import parquet

    with part.seekable() as stream:
        file = parquet.ParquetFile(stream)
        if set(map(heading, file.schema_arrow.names)).isdisjoint(_text_columns(part.text_column)):
            raise Unreadable(part.name, 'no "text" column', _NAME_THE_COLUMN)
        rows = chain.from_iterable(batch.to_pylist() for batch in file.iter_batches(256, use_threads=False))
        yield from _numbered(part, part.name, enumerate(rows, 1))


def read_objects(given: Any, text_column: str | None) -> Found:
    """Strings, records, a mapping of ids to texts, or a data frame of pandas, Polars or Arrow."""
    if isinstance(given, Mapping):
        one = not {heading(str(key)) for key in given}.isdisjoint(_text_columns(text_column))
        given = [given] if one else ({"id": name, "text": text} for name, text in given.items())
    elif hasattr(given, "to_pylist"):
        given = given.to_pylist()
    elif hasattr(given, "columns"):
        if {heading(str(name)) for name in given.columns}.isdisjoint(_text_columns(text_column)):
            remedy = f"Name one with text_column=. It has {', '.join(map(str, given.columns))}."
            raise Unreadable("The data frame", 'no "text" column', remedy)
        given = given.to_dicts() if hasattr(given, "to_dicts") else given.to_dict("records")
    for number, item in enumerate(given, 1):
        yield _from_record(item if isinstance(item, Mapping) else {"text": item}, text_column, f"item {number}")
