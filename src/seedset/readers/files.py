"""Opening users' files, compressed or not, as text, lines and JSON Lines."""

import bz2
import gzip
import json
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from seedset.errors import SeedsetError

DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class Unreadable(SeedsetError):
    """A file, or a line of one, that cannot be read. `reason` is short enough to count by."""

    def __init__(self, path: Path | str, reason: str, remedy: str) -> None:
        super().__init__(f"{path}: {reason}. {remedy}")
        self.place, self.reason, self.remedy = str(path), reason, remedy


def suffix(path: PurePath) -> str:
    """The lower-case suffix that tells the format, under any compression: `.jsonl` for `a.JSONL.gz`."""
    return (PurePath(path.stem) if path.suffix.lower() in DECOMPRESSORS else path).suffix.lower()


@contextmanager
def explained(place: Path | str) -> Iterator[None]:
    """Turn the failures of opening, reading and decompressing into `Unreadable`."""
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if cause := getattr(error, "strerror", None):
            raise Unreadable(place, cause.lower(), "Check the path and its permissions.") from error
        raise Unreadable(place, "damaged compressed file", "Copy or compress it again.") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with explained(path), DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as file:
        yield file


def read_text(path: Path) -> str:
    """The whole file in whatever encoding it was saved, with its line endings as they are."""
    with open_bytes(path) as file:
        return decode(file.read(), path)


def decode(data: bytes, place: Path | str) -> str:
    from chardet import EncodingEra, detect

    found = detect(data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True)
    if (encoding := found["encoding"]) is None:
        raise Unreadable(place, "not text", "Save it as UTF-8.")
    return data.decode(encoding, "replace")


def read_jsonl(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. Blank lines are passed over."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield number, parse_object(line, f"{path}, line {number}")


def parse_object(line: str | bytes, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(place, "not valid JSON", f"Put one JSON object on each line ({error}).") from error
    if not isinstance(record, dict):
        raise Unreadable(place, "not a JSON object", "Put one {...} on each line.")
    return record


def storable(text: str) -> str:
    """The text with `?` for each lone surrogate, which UTF-8 cannot hold. Offsets stay as they are."""
    return text.encode(errors="replace").decode()
