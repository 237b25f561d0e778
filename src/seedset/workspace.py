"""The public verbs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from seedset.store.database import Database

if TYPE_CHECKING:
    from seedset.facts.records import Answer, Query
    from seedset.ingest import Added
    from seedset.results import Results

StrPath = str | os.PathLike[str]


class Workspace:
    """Documents, and the lists and facts found in them, in one SQLite file.

    The file is `path`, else `$SEEDSET_WORKSPACE`, else `./workspace.seedset`.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = Path(path or os.environ.get("SEEDSET_WORKSPACE") or "workspace.seedset").expanduser()
        self.db = Database(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def add(self, *paths: StrPath, workers: int | None = None) -> Added:
        """Read files and folders. Unchanged documents are passed over, and edited ones replaced."""
        from seedset import ingest

        return ingest.add(self.db, [Path(path).expanduser() for path in paths], workers)

    def ask(self, name: str, *slots: str, type: str | None = None, doc: str | None = None, **options: Any) -> Results[Answer]:
        """Facts about a name: one slot, a chain of two, or every slot that has an answer."""
        from seedset.facts.records import Query

        return self.ask_all([Query(id=name, name=name, slots=slots, type=type, doc=doc)], **options)

    def ask_all(self, queries: Iterable[Query] | StrPath, **options: Any) -> Results[Answer]:
        """`ask` for many queries at once, or for a file of them."""
        from seedset.facts import asking

        if isinstance(queries, str | os.PathLike):
            queries = asking.load_queries(Path(queries))
        return asking.ask(self.db, list(queries), **options)

    def learn(self, relation: str, examples: Any = (), **options: Any) -> Results:
        """Find pairs in a relation of your own, from example pairs, a sentence (`says`), or both."""
        from seedset.facts import learning

        return learning.learn(self.db, relation, examples, **options)

    def extract(self, slots: Sequence[str] = (), **options: Any) -> Results:
        """Every fact of these slots and relations in the workspace."""
        from seedset.facts import extraction

        return extraction.extract(self.db, slots, **options)
