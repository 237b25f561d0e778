"""Grow lists of entities and find facts about them, with evidence, from your own documents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seedset.errors import SeedsetError
from seedset.lists.members import Member
from seedset.results import Evidence, Results
from seedset.workspace import Workspace

if TYPE_CHECKING:
    from seedset.facts.classifiers.verbs import classify, train
    from seedset.facts.records import Query
    from seedset.lists.graph_growing import grow_graph

__all__ = ["Evidence", "Member", "Query", "Results", "SeedsetError", "Workspace", "classify", "grow_graph", "train"]

_SLOW_TO_IMPORT = {
    "Query": "facts.records",
    "classify": "facts.classifiers.verbs",
    "grow_graph": "lists.graph_growing",
    "train": "facts.classifiers.verbs",
}


def __getattr__(name: str) -> Any:
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module 'seedset' has no attribute {name!r}")
    return getattr(import_module(f"seedset.{_SLOW_TO_IMPORT[name]}"), name)
