"""Validators decide which relations a passage states. Each is a module here with a `load(options)` function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

from seedset.errors import unknown
from seedset.facts.records import Claim, Passage

METHODS = ("default", "naist", "patterns", "pcnn", "espresso")


class Validator(Protocol):
    #: The least confidence that an answer needs, unless the user chooses another.
    threshold: float

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        """Each passage's claims, weak ones included, for every relation that the validator knows.

        The passages of all queries of a hop come in one call, so a validator may learn from them.
        """


@dataclass(frozen=True, slots=True)
class ValidatorOptions:
    patterns: Path | None = None  # seed patterns in RelationFactory's format, in place of ours
    reverb: Path | None = None  # ReVerb extractions for Espresso to bootstrap over, in place of the passages
    model: Path | None = None  # a folder that `seedset train` wrote
    background: Callable[[], Sequence[Passage]] | None = None  # reads a sample of the workspace, to learn from


def load_validator(method: str, options: ValidatorOptions) -> Validator:
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    module = "trained" if options.model and method == "default" else method
    return import_module(f"{__name__}.{module}").load(options)
