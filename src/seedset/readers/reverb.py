"""ReVerb's triples: the published Extractions 1.1 (10 columns), or what the program prints (18)."""

from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import NamedTuple

from seedset.errors import log
from seedset.readers.files import Unreadable, open_bytes


class Triple(NamedTuple):
    first: str
    relation: str
    second: str
    sentences: int


def read_reverb(path: Path) -> Iterator[Triple]:
    """The triples, a line at a time, because the published file has 15 million."""
    read = skipped = 0
    with open_bytes(path) as file:
        for line in TextIOWrapper(file, "utf-8-sig", "replace"):
            cells = [cell.strip().strip('"') for cell in line.split("\t")]
            if triple := _triple(cells):
                read += 1
                yield triple
            else:
                skipped += any(cells)
    if not read:
        raise Unreadable(path, "no ReVerb extractions", "Give a UTF-8 file of 10 or 18 tab-separated columns.")
    if skipped:
        log.warning("%s: left out %d lines that are no ReVerb extractions.", path, skipped)


def _triple(cells: list[str]) -> Triple | None:
    if len(cells) >= 18 and cells[1].isdecimal() and all(cells[2:5]):
        return Triple(cells[2], cells[3], cells[4], 1)
    if len(cells) >= 9 and cells[7].isdecimal() and all(cells[1:4]):
        return Triple(cells[1], cells[2], cells[3], max(int(cells[7]), 1))
    return None
