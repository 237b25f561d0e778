"""Tables, as spreadsheets save them and people type them: CSV with any separator, and workbooks."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from seedset.readers import limits
from seedset.readers.files import Unreadable
from seedset.readers.parts import Part
from seedset.results import one_line

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_MAX_TITLE_ROWS = 20

#: A row's number and its cells, or why it has none.
Row = tuple[int, list[str] | csv.Error]
IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Table:
    name: str  # of its file, and of its sheet if there are several
    header: list[str]
    rows: Iterator[Row]

    def records(self) -> Iterator[tuple[int, dict[str, str] | Unreadable]]:
        """Each row's number and its cells by heading. Repeats of the header are passed over."""
        for number, cells in self.rows:
            place = f"{self.name}, line {number}"
            if isinstance(cells, csv.Error):
                yield number, Unreadable(place, "not CSV", f"Look for a stray quote there or above ({cells}).")
            elif "".join(cells[len(self.header) :]).strip():
                remedy = "Put quotes around a value that holds the separator."
                yield number, Unreadable(place, "more cells than the header has", remedy)
            elif cells != self.header:
                record: dict[str, str] = {}
                for name, cell in zip(self.header, chain(cells, [""] * len(self.header)), strict=False):
                    record.setdefault(name.strip(), cell)
                yield number, record


def heading(cell: str) -> str:
    return one_line(cell).casefold()


def tables(part: Part, is_header: IsHeader) -> list[Table]:
    """The file's table, or each sheet's, under the row whose headings pass the test. Titles may stand above it."""
    if part.kind in WORKBOOKS:
        return [table for name, rows in _sheets(part) if (table := _under_header(name, rows, is_header))]
    text = part.text()
    found = {mark: table for mark in _SEPARATORS if (table := _under_header(part.name, _rows(text, mark), is_header))}
    if not found:
        return []
    separator = max(found, key=lambda mark: len(found[mark].header))
    if len(found[separator].header) == 1:
        separator = _NO_SEPARATOR
    # Tab-separated files and plain lists often have no quoting, so that a quote is just a quote.
    bare = separator in ("\t", _NO_SEPARATOR) and any(isinstance(row, csv.Error) for _, row in _rows(text, separator))
    return [_under_header(part.name, _rows(text, separator, quoted=not bare), is_header) or next(iter(found.values()))]


def _under_header(name: str, rows: Iterable[Row], is_header: IsHeader) -> Table | None:
    filled = ((number, cells) for number, cells in rows if isinstance(cells, csv.Error) or "".join(cells).strip())
    top = list(islice(filled, _MAX_TITLE_ROWS))
    headers = [
        (at, row) for at, (_, row) in enumerate(top) if isinstance(row, list) and is_header([*map(heading, row)])
    ]
    if not headers:
        return None
    at, header = max(headers, key=lambda found: sum(map(bool, found[1])) > 1)  # A title may be one of the words.
    return Table(name, header, chain(top[at + 1 :], filled))


def _rows(text: str, separator: str, *, quoted: bool = True) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader)
        except csv.Error as error:
            yield number, error
        except StopIteration:
            return


def _sheets(part: Part) -> Iterator[tuple[str, Iterable[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(part.read()))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            place = f"{part.name}/{name}" if len(workbook.sheet_names) > 1 else part.name
            yield place, ((number, list(map(cell_text, row))) for number, row in enumerate(rows, 1))
    except CalamineError as error:
        raise Unreadable(part.name, "damaged or locked file", f"Save it again, with no password ({error}).") from error


def cell_text(value: Any) -> str:
    """Spreadsheets and data frames hold whole numbers as floats."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def read_table(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> list[dict[str, str]]:
    """The rows under the header that names `columns`, in any order or case. Only `optional` cells may be empty."""
    wanted = {name + ending: name for ending in ("s", "") for name in (*columns, *optional)}
    found = tables(Part.of_file(path), lambda headings: set(columns) <= set(map(wanted.get, headings)))
    if not found:
        raise Unreadable(path, f"no header with {' and '.join(columns)}", f"Start the file with: {','.join(columns)}")
    rows = []
    for table in found:
        for number, record in table.records():
            if isinstance(record, Unreadable):
                raise record
            cells = {wanted.get(heading(name)): one_line(cell) for name, cell in reversed(record.items())}
            if missing := [column for column in columns if not cells.get(column)]:
                raise Unreadable(f"{table.name}, line {number}", f"no {missing[0]}", "Fill it in, or delete the row.")
            rows.append({column: cells.get(column, "") for column in (*columns, *optional)})
    return rows
