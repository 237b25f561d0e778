"""What seedset tells users when something is wrong."""

import difflib
import logging
from collections.abc import Iterable

log = logging.getLogger("seedset")


class SeedsetError(Exception):
    """A problem that the user can mend. The message gives the value, the cause and the remedy."""


def require_positive(**counts: int | None) -> None:
    for option, value in counts.items():
        if value is not None and value < 1:
            raise SeedsetError(f"{option} is {value}, which would leave nothing. Give 1 or more.")


def unknown(kind: str, name: str, known: Iterable[str]) -> SeedsetError:
    """The error for a list, slot, method or the like that does not exist, with the near ones."""
    names = sorted(known)
    if near := difflib.get_close_matches(name, names, cutoff=0.6):
        remedy = f"Did you mean {' or '.join(map(repr, near))}?"
    elif names:
        remedy = f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
    else:
        remedy = "There are none yet."
    return SeedsetError(f"There is no {kind} {name!r}. {remedy}")
