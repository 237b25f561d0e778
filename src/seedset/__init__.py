"""Grow lists of entities and find facts about them, with evidence, from your own documents."""

from seedset.workspace import Workspace

__all__ = ["Workspace"]
