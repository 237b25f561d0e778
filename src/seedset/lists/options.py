"""What a user can choose about growing."""

from dataclasses import dataclass
from pathlib import Path

from seedset.errors import SeedsetError, unknown

METHODS = ("default", "gbn")
MAX_TOP = 10_000


@dataclass(frozen=True)
class Options:
    top: int | None = None
    method: str = "default"
    vectors: Path | None = None
    checkpoint: Path | None = None
    keep: bool = True

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)
        if self.top is not None and not 1 <= self.top <= MAX_TOP:
            raise SeedsetError(f"top is {self.top}. Give a number from 1 to {MAX_TOP:,}.")
        if self.method != "gbn" and (self.vectors or self.checkpoint):
            raise SeedsetError("Word vectors and checkpoints are for GBN. Add --method gbn, or leave them out.")
