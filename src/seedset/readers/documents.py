"""Documents from files and folders."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from seedset.errors import SeedsetError
from seedset.readers.files import Unreadable, open_bytes, parse_object, read_text, storable, suffix
from seedset.readers.ldc import is_ldc, split_documents


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those in the folders named that are not hidden, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise SeedsetError(f"There is no file or folder {str(path)!r}. Check the path; nothing was changed.")
        for file in _walk(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
    return sorted(files.values())


def _walk(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(root, name) for name in names if not name.startswith(".") and ".seedset" not in name)


def read_documents(path: Path) -> Iterator[Document | Unreadable]:
    """A file's documents, and in their place the parts of it that could not be read."""
    try:
        if (reader := _READERS.get(suffix(path))) is None:
            raise Unreadable(path, "unsupported file type", f"seedset reads {', '.join(_READERS)}.")
        if not path.is_file():
            raise Unreadable(path, "not a regular file", "Save its text to a file.")
        found = False
        for item in reader(path):
            found = True
            yield item
        if not found:
            raise Unreadable(path, "no text", "It is empty.")
    except Unreadable as problem:
        yield problem


def _plain(path: Path) -> Iterator[Document | Unreadable]:
    if (text := read_text(path)).strip():
        yield Document(storable(path.as_posix()), text)


def _ldc(path: Path) -> Iterator[Document | Unreadable]:
    if not is_ldc(text := read_text(path)):
        raise Unreadable(path, "unsupported file type", "Of XML and SGML, seedset reads LDC documents alone.")
    for name, body in split_documents(text):
        yield Document(name or storable(path.as_posix()), body)


def _json_lines(path: Path) -> Iterator[Document | Unreadable]:
    with open_bytes(path) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    yield _record(path, number, parse_object(line, f"{path}, line {number}"))
                except Unreadable as problem:
                    yield problem


def _record(path: Path, number: int, record: dict[str, Any]) -> Document:
    fields = {name.strip().lower(): name for name in sorted(record)}
    text, name = (record.pop(fields.get(wanted, wanted), None) for wanted in ("text", "id"))
    if not isinstance(text, str):
        raise Unreadable(f"{path}, line {number}", 'no "text" field', 'Write each line as {"id": ..., "text": "..."}.')
    if not text.strip():
        raise Unreadable(f"{path}, line {number}", "no text", "It is empty.")
    if name in (None, ""):
        name = f"{path.as_posix()}:{number}"
    return Document(storable(name if isinstance(name, str) else json.dumps(name)), storable(text), record)


_READERS = {".txt": _plain, ".md": _plain, ".markdown": _plain, ".jsonl": _json_lines, ".ndjson": _json_lines}
_READERS |= dict.fromkeys([".xml", ".sgm", ".sgml"], _ldc)
