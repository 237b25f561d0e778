"""The public verbs. Each imports what it needs when it runs, so that `import seedset` is quick."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from seedset.errors import SeedsetError
from seedset.lists.members import Member, with_conflicts
from seedset.models.hub import DEFAULT_ENCODER
from seedset.readers.seeds import SeedSource, Terms, gather_seeds, list_name
from seedset.results import Results
from seedset.status import ListSummary, Status, list_summaries, status
from seedset.store import cache, lists, sources
from seedset.store.database import Database

if TYPE_CHECKING:
    from seedset.exports.exporting import Exported
    from seedset.exports.tagging import Tag, Tagger
    from seedset.facts.learning import Examples
    from seedset.facts.records import Answer, Fact, Pair, Query
    from seedset.ingest import Added
    from seedset.lists.grower import Grower
    from seedset.readers.graphs import Graph
    from seedset.readers.records import Document
    from seedset.reviewing import Decision
    from seedset.searching import Hit

StrPath = str | os.PathLike[str]


class Workspace:
    """Documents, and the lists and facts found in them, in one SQLite file, which the first `add` makes.

    The file is `path`, else `$SEEDSET_WORKSPACE`, else `./workspace.seedset`. `encoder` is a hub model or a folder for
    lists; the workspace remembers it.
    """

    def __init__(self, path: StrPath | None = None, *, encoder: StrPath | None = None) -> None:
        self.path = Path(path or os.environ.get("SEEDSET_WORKSPACE") or "workspace.seedset").expanduser()
        self._encoder = encoder and str(Path(encoder).resolve() if Path(encoder).is_dir() else encoder)
        self._db = Database(self.path) if self.path.exists() else None
        self._grower: Grower | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = self._grower = None

    @property
    def db(self) -> Database:
        if not self._db and not self.path.exists():
            raise SeedsetError(
                f"There is no workspace {self.path} yet, so no documents. "
                "Add some with `seedset add FOLDER`, or name your workspace with --workspace."
            )
        self._db = self._db or Database(self.path)
        return self._db

    @property
    def encoder(self) -> str:
        return self._encoder or cache.get_setting(self.db, "encoder") or DEFAULT_ENCODER

    def grower(self) -> Grower:
        """The default grower, which stays in memory until the documents change."""
        from seedset.lists.grower import Grower
        from seedset.models.encoder import load_encoder

        sources.require_documents(self.db)
        if not self._grower or self._grower.revision != cache.corpus_revision(self.db):
            self._grower = Grower(self.db, load_encoder(self.encoder))
            if self._encoder:
                cache.put_setting(self.db, "encoder", self._encoder)
        return self._grower

    def add(
        self,
        *inputs: StrPath | Iterable[Any],
        text_column: str | None = None,
        workers: int | None = None,
        ray: str | None = None,
    ) -> Added:
        """Read files, folders, iterables of texts and DataFrames. Unchanged documents are passed over."""
        from seedset import ingest
        from seedset.progress import progress

        given = ingest.gather(inputs, text_column)
        self._db = self._db or Database(self.path)
        added = ingest.add(self.db, given, workers, ray)
        if sources.distinct(self.db):
            with progress("Indexing terms"):
                self.grower()
        return added

    def remove(self, *targets: StrPath) -> int:
        """Take documents out, by id, file or folder, and return how many went."""
        from seedset import ingest

        return ingest.remove(self.db, targets)

    def search(self, query: str, *, top: int = 20, folder: StrPath | None = None) -> Results[Hit]:
        """The documents that have these words, best first."""
        from seedset import searching

        return searching.search(self.db, query, top, folder)

    def document(self, doc: str) -> Document:
        """A document's stored text, to which all offsets refer, and its metadata."""
        from seedset import searching

        return searching.document(self.db, doc)

    def status(self) -> Status:
        return status(self.db, self.encoder)

    def grow(self, name: str, seeds: Terms = (), **options: Any) -> Results[Member]:
        """Grow one list from these seeds and those that it already holds. The options are those of `grow_all`."""
        return self.grow_all({name: seeds}, **options)

    def grow_all(
        self,
        seeds: SeedSource,
        *,
        negatives: Terms = (),
        top: int | None = None,
        method: str = "default",
        vectors: StrPath | None = None,
        checkpoint: StrPath | None = None,
        keep: bool = True,
    ) -> Results[Member]:
        """Grow several lists, each the others' negatives, from a mapping of names to seeds or a `list,term` file.

        With no `top`, each stops where it runs out. `vectors` and `checkpoint` are for `method="gbn"`. With
        `keep` off, the results do not replace those that the lists keep.
        """
        from seedset.lists.keeping import grow
        from seedset.lists.options import Options

        options = Options(top, method, _path(vectors), _path(checkpoint), keep)
        given = gather_seeds(seeds, negatives)
        if self._encoder and self._encoder != cache.get_setting(self.db, "encoder"):
            self.grower()  # The workspace now remembers it.
        return grow(self.db, self.encoder, self.grower, given, options)

    def lists(self) -> Results[ListSummary]:
        return list_summaries(self.db)

    def members(self, name: str) -> Results[Member]:
        """What the last `grow` of a list found."""
        lists.require(self.db, name)
        return with_conflicts(map(Member.from_dict, lists.results(self.db, name)), lists.held_terms(self.db))

    def rename_list(self, name: str, new_name: str) -> None:
        lists.rename(self.db, name, list_name(new_name))

    def delete_list(self, name: str) -> None:
        lists.delete(self.db, name)

    def accept(self, name: str, *terms: str, of: str | None = None) -> None:
        """Confirm terms of the list `name`; or, with `of`, answers to the slot `name` about that subject."""
        from seedset import reviewing

        reviewing.decide(self.db, name, terms, True, of=of)

    def reject(self, name: str, *terms: str, of: str | None = None, patterns: Terms = ()) -> None:
        """The opposite of `accept`. A list can also reject patterns."""
        from seedset import reviewing

        reviewing.decide(self.db, name, terms, False, of=of, patterns=patterns)

    def forget(self, name: str, *terms: str, of: str | None = None, patterns: Terms = ()) -> None:
        """Take back an `accept` or a `reject`."""
        from seedset import reviewing

        reviewing.decide(self.db, name, terms, None, of=of, patterns=patterns)

    def merge(self, name: str, *aliases: str) -> None:
        """Make other names mean this one."""
        from seedset import reviewing

        reviewing.merge(self.db, name, aliases)

    def split(self, name: str, new_name: str, *docs: str) -> None:
        """Say that in these documents the name means a namesake, to be called `new_name`."""
        from seedset import reviewing

        reviewing.split(self.db, name, new_name, docs)

    def restore(self, name: str) -> None:
        """Take back a `merge` or a `split`."""
        from seedset import reviewing

        reviewing.restore(self.db, name)

    def decisions(self) -> Results[Decision]:
        """All that people have accepted, rejected, merged and split."""
        from seedset import reviewing

        return reviewing.decisions(self.db)

    def export(self, format: str, out: StrPath, **filters: Any) -> Exported:
        """Write lists and facts, filtered by `lists`, `relations`, `folder`, `confidence` or `status`."""
        from seedset.exports.exporting import export

        return export(self.db, format, out, **filters)

    def tagger(self, *lists: str) -> Tagger:
        """A function that finds the terms of these lists, or of all, in any text."""
        from seedset.exports.contents import Contents
        from seedset.exports.tagging import Tagger

        return Tagger(Contents(self.db, lists=lists).terms)

    def tag(self, text: str, *lists: str) -> Results[Tag]:
        """`tagger`, for one text."""
        return self.tagger(*lists)(text)

    def pretrain(self, out: StrPath, **options: Any) -> None:
        """Pre-train GBN's encoder on this workspace's graph, for `grow(method="gbn", checkpoint=out)`."""
        from seedset.lists.gbn.verbs import pretrain

        pretrain(Path(out), graphs=[self.graph()], encoder=self.encoder, **options)

    def graph(self, size: int = 20_000) -> Graph:
        """The entity-pattern graph of the `size` terms that are most often seen whole."""
        from seedset.lists.indexing import load_index
        from seedset.lists.patterns import graph_of

        sources.require_documents(self.db)
        return graph_of(load_index(self.db).commonest(size))

    def ask(
        self, name: str, *slots: str, type: str | None = None, doc: str | None = None, **options: Any
    ) -> Results[Answer]:
        """Facts about a name: one slot, a chain of two, or every slot that has an answer."""
        from seedset.facts.records import Query

        return self.ask_all([Query(id=name, name=name, slots=slots, type=type, doc=doc)], **options)

    def ask_all(
        self,
        queries: Iterable[Query] | StrPath,
        *,
        model: StrPath | None = None,
        patterns: StrPath | None = None,
        reverb: StrPath | None = None,
        gazetteer: StrPath | None = None,
        **options: Any,
    ) -> Results[Answer]:
        """`ask` for many queries, or a file of them. Other options are `method`, `threshold`, `top` and `passages`."""
        from seedset.facts import asking

        if isinstance(queries, str | os.PathLike):
            queries = asking.load_queries(Path(queries).expanduser())
        options.update(model=_path(model), patterns=_path(patterns), reverb=_path(reverb), gazetteer=_path(gazetteer))
        return asking.ask(self.db, list(queries), **options)

    def learn(
        self, relation: str, examples: Examples = (), *, says: str | None = None, **options: Any
    ) -> Results[Pair]:
        """Find pairs in a relation of your own, from example pairs, a sentence, or both.

        Other options are `negatives`, `subject` and `object` (lists), `top`, `passages` and `method`.
        """
        from seedset.facts import learning

        return learning.learn(self.db, relation, examples, says=says, **options)

    def extract(self, slots: Terms = (), *, gazetteer: StrPath | None = None, **options: Any) -> Results[Fact]:
        """Every fact of these slots and learned relations, or of all. Options are `threshold`, `workers` and `ray`."""
        from seedset.facts import extraction

        return extraction.extract(self.db, slots, gazetteer=_path(gazetteer), **options)


def _path(path: StrPath | None) -> Path | None:
    return Path(path).expanduser() if path else None
