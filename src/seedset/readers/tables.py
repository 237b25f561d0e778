"""Small tables, such as seeds and example pairs, as spreadsheets save them and people type them."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from seedset.readers.files import Unreadable, read_text
from seedset.results import one_line

_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 20


def read_table(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[dict[str, str]]:
    """The rows under the header that names `columns`, in any order and case. Only `optional` cells may be empty.

    The separator is whichever makes a header appear. Titles above it, empty rows and other columns are passed over.
    """
    text = read_text(path)
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        for at, (_, header) in enumerate(rows[:_MAX_TITLE_ROWS]):
            headings = [cell.casefold() for cell in header]
            if set(columns) <= set(headings):
                body = [(line, cells) for line, cells in rows[at + 1 :] if cells != header]
                return [_record(f"{path}, line {line}", headings, cells, columns, optional) for line, cells in body]
    raise Unreadable(path, f"no header with {' and '.join(columns)}", f"Start the file with: {','.join(columns)}")


def _rows(path: Path, text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, [one_line(cell) for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise Unreadable(f"{path}, line {reader.line_num}", "not CSV", f"Look for an open quote ({error}).") from error


def _record(
    place: str, headings: list[str], cells: list[str], columns: Sequence[str], optional: Sequence[str]
) -> dict[str, str]:
    if any(cells[len(headings) :]):
        raise Unreadable(place, "more cells than the header has", "Put quotes around a value that holds the separator.")
    record = dict(zip(headings, cells, strict=False))
    for column in columns:
        if not record.get(column):
            raise Unreadable(place, f"no {column}", "Fill it in, or delete the row.")
    return {column: record.get(column, "") for column in (*columns, *optional)}
