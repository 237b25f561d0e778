"""Word vectors in the text formats of GloVe and word2vec."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seedset.readers.files import Unreadable, open_bytes

_REMEDY = "Give GloVe or word2vec vectors as UTF-8 text: on each line a word and its numbers, with spaces between."


@dataclass(frozen=True)
class WordVectors:
    rows: dict[str, int]
    table: np.ndarray  # [word, dim], float32


def read_vectors(path: Path) -> WordVectors:
    """The first vector of each word. The file is read a line at a time, as it can hold gigabytes."""
    rows: dict[str, int] = {}
    table, width = bytearray(), 0
    with open_bytes(path) as file:
        for number, raw in enumerate(file, 1):
            line = raw.decode("utf-8-sig", "replace").strip(" \t\r\n")
            if not width:
                cells = line.split()
                if not cells or (len(cells) == 2 and all(cell.isdecimal() for cell in cells)):  # word2vec's header.
                    continue
                width = max(len(cells) - 1, 1)
            if line:
                word, vector = _entry(line, width, f"{path}, line {number}")
                if word not in rows:
                    rows[word] = len(rows)
                    table += vector.tobytes()
    if not rows:
        raise Unreadable(path, "no vectors", _REMEDY)
    return WordVectors(rows, np.frombuffer(table, np.float32).reshape(-1, width))


def _entry(line: str, width: int, place: str) -> tuple[str, np.ndarray]:
    word, *numbers = line.replace("\t", " ").rsplit(" ", width)  # A few of GloVe's words hold spaces.
    if re.search(r" -?\d[\d.e-]*$", word):  # The line has numbers to spare.
        numbers = []
    try:
        vector = np.array(numbers, np.float32).reshape(width)
    except ValueError as error:
        raise Unreadable(place, f"not a word and {width} numbers", _REMEDY) from error
    if not np.isfinite(vector).all():
        raise Unreadable(place, f"the vector of {word!r} is not finite", "Remove that line.")
    return word, vector
