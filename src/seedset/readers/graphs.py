"""Entity-pattern graphs, and the tab-separated files that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from seedset.readers.files import Unreadable, read_text

SLOT = "@ENTITY"


@dataclass(frozen=True)
class Graph:
    """Entities, the patterns around them (with `@ENTITY` for their place), and how often each pair occurs."""

    entities: list[str]
    patterns: list[str]
    links: sparse.csr_array  # [entity, pattern], float32 counts

    @classmethod
    def from_links(cls, links: Iterable[tuple[str, str, float]]) -> "Graph":
        """Nodes are sorted and repeated links add up, so the order of the links does not matter."""
        rows = list(links)
        entities, patterns = sorted({row[0] for row in rows}), sorted({row[1] for row in rows})
        entity_at, pattern_at = ({name: at for at, name in enumerate(names)} for names in (entities, patterns))
        places = np.array([(entity_at[row[0]], pattern_at[row[1]]) for row in rows], np.int32).reshape(-1, 2)
        counts = np.array([row[2] for row in rows], np.float32)
        return cls(entities, patterns, sparse.csr_array((counts, tuple(places.T)), (len(entities), len(patterns))))


def read_graph(path: Path) -> Graph:
    """A file of entity, pattern and count, tab-separated, with no header and no quoting."""
    lines = enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    links = [_link(line, f"{path}, line {number}") for number, line in lines if line.strip()]
    if not links:
        raise Unreadable(path, "no links", "Each line needs an entity, a pattern and a count, separated by tabs.")
    return Graph.from_links(links)


def _link(line: str, place: str) -> tuple[str, str, float]:
    cells = [cell.strip() for cell in line.rstrip().split("\t")]
    if len(cells) != 3 or not cells[0]:
        raise Unreadable(place, "not an entity, a pattern and a count", "Separate the three with tabs.")
    entity, pattern, count = cells
    if SLOT not in pattern:
        raise Unreadable(place, f"the pattern {pattern!r} has no {SLOT}", "Mark the entity's place; use no header.")
    if not count.replace(".", "", 1).isdecimal() or not float(count):
        raise Unreadable(place, f"the count {count!r} is not a positive number", "Write it in plain digits.")
    return entity, pattern, float(count)
