"""`export`: the formats, and writing one so that the file is either whole or as it was."""

import os
import shutil
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from seedset.errors import SeedsetError, log, unknown
from seedset.store import documents
from seedset.store.database import Database


@dataclass(frozen=True)
class Format:
    """`function` takes the `Contents` and a path to write to."""

    module: str
    function: str
    suffix: str  # empty for a folder
    about: str
    facts: bool = True  # whether it holds them, and evidence, beside the lists


FORMATS = {
    "csv": Format("tables", "write_csv", ".csv", "Terms and facts, for a spreadsheet"),
    "jsonl": Format("tables", "write_jsonl", ".jsonl", "Terms and facts with all their evidence, as JSON Lines"),
    "parquet": Format("tables", "write_parquet", ".parquet", "Terms and facts with all their evidence, as Parquet"),
    "spacy": Format("labels", "write_patterns", ".jsonl", "The lists as patterns for spaCy's EntityRuler", False),
    "conll": Format("labels", "write_conll", ".conll", "The documents, labelled with the lists, as CoNLL", False),
    "docbin": Format("docbin", "write", ".spacy", "The documents, labelled with the lists, for spaCy", False),
    "neo4j": Format("graphs", "write_neo4j", "", "The knowledge graph, as files for Neo4j's import"),
    "graphml": Format("graphs", "write_graphml", ".graphml", "The knowledge graph, for Gephi, Cytoscape or NetworkX"),
    "turtle": Format("graphs", "write_turtle", ".ttl", "The knowledge graph, as RDF"),
    "html": Format("html", "write", ".html", "A report in one file, to send to a colleague"),
}


@dataclass(frozen=True)
class Exported:
    path: Path
    terms: int
    facts: int


def export(db: Database, format: str, out: str | os.PathLike[str], **filters: Any) -> Exported:
    """Write the terms and facts that pass the filters, which are those of `Contents`."""
    from seedset.exports.contents import Contents

    if (chosen := FORMATS.get(format.lower())) is None:
        raise unknown("export format", format, FORMATS)
    if filters.get("relations") and not chosen.facts:
        raise SeedsetError(f"A {format} export holds lists, and no relations. Export those as jsonl or graphml.")
    path = Path(out).expanduser()
    write = getattr(import_module(f"seedset.exports.{chosen.module}"), chosen.function)
    try:
        target = _checked(db, path, chosen)
        with TemporaryDirectory(prefix=".seedset-", dir=target.parent) as folder, db.transaction(write=False):
            contents = Contents(db, cite=chosen.facts, **filters)
            exported = Exported(path, len(contents.terms), len(contents.facts) if chosen.facts else 0)
            write(contents, draft := Path(folder, "draft"))
            if draft.is_dir() and path.suffix.lower() == ".zip":
                draft = Path(shutil.make_archive(str(draft), "zip", draft))
            _publish(draft, target)
    except OSError as error:
        cause = error.strerror or error
        raise SeedsetError(
            f"{path} could not be written ({cause}), and is as it was. Check its folder and disk."
        ) from error
    if not exported.terms + exported.facts:
        log.warning("No term or fact was exported. Run `seedset grow` or `seedset extract` first, or filter less.")
    return exported


def _checked(db: Database, path: Path, chosen: Format) -> Path:
    target = path.resolve()
    if target.is_dir() and chosen.suffix:
        raise SeedsetError(f"{path} is a folder. Name a file, such as {path / ('export' + chosen.suffix)}.")
    if target.exists() and not target.is_dir():
        if not target.is_file():
            raise SeedsetError(f"{path} is not a regular file. Name a file to write.")
        if target.suffix == ".seedset" or target.samefile(db.path) or documents.held_from(db, str(target)):
            raise SeedsetError(f"{path} is a workspace or holds its documents, and was left as it is. Name a new file.")
    return target


def _publish(draft: Path, target: Path) -> None:
    """A folder that exists keeps its other files, and ours are replaced one by one once all are on the disk."""
    files = sorted(draft.iterdir()) if draft.is_dir() else [draft]
    for file in files:
        with file.open("rb+") as opened:
            os.fsync(opened.fileno())
    moves = {file: target / file.name for file in files} if target.is_dir() else {draft: target}
    for new, old in moves.items():
        if old.is_file() and new.is_file():
            shutil.copymode(old, new)
        new.replace(old)
