"""What a user knows of a list: some members, and perhaps some terms that are not."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from seedset.errors import SeedsetError
from seedset.readers.files import storable
from seedset.readers.tables import read_table
from seedset.results import one_line

Terms = Iterable[str] | str
SeedSource = Mapping[str, Terms] | str | PathLike[str]


@dataclass(frozen=True)
class Seeds:
    list: str
    members: tuple[str, ...]
    negatives: tuple[str, ...]


def gather_seeds(source: SeedSource, negatives: Terms = ()) -> list[Seeds]:
    """The lists of a mapping or of a `list,term` file, in order of name. `negatives` are in none of them."""
    named = source if isinstance(source, Mapping) else _read(Path(source).expanduser())
    if not named:
        raise SeedsetError("There are no seeds. Give a list's name and a few of its members: seedset grow drug aspirin")
    others = tidy(negatives)
    return [Seeds(list_name(name), tidy(terms), others) for name, terms in sorted(named.items())]


def list_name(name: str) -> str:
    if not name.strip():
        raise SeedsetError("A list's name is empty. Name it for what it holds, such as `drug`.")
    return storable(one_line(name))


def tidy(terms: Terms) -> tuple[str, ...]:
    return tuple(sorted({storable(one_line(term)) for term in ([terms] if isinstance(terms, str) else terms)} - {""}))


def _read(path: Path) -> dict[str, list[str]]:
    """A list's name may be typed in any case. Its commonest spelling stands, or else the lower-case one."""
    names: defaultdict[str, Counter[str]] = defaultdict(Counter)
    lists = defaultdict(list)
    for row in read_table(path, ["list", "term"]):
        name = unicodedata.normalize("NFKC", row["list"]).rstrip(".:") or row["list"]
        names[name.casefold()][name] += 1
        lists[name.casefold()].append(row["term"])
    return {max(seen, key=lambda name: (seen[name], name)): lists[same] for same, seen in names.items()}
