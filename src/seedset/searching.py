"""`search`, and reading a document back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path

import regex

from seedset.entities.names import unaccented
from seedset.errors import SeedsetError, require_positive
from seedset.readers.files import storable
from seedset.readers.records import Document
from seedset.results import Evidence, Results, one_line
from seedset.store import search as full_text
from seedset.store import sources
from seedset.store.database import Database
from seedset.store.sources import Source
from seedset.text.matching import term_pattern

_QUOTED = 3  # matches of a document
_UNINDEXED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|^[\W_]+$")


@dataclass(frozen=True)
class Hit:
    """A document that has every word and phrase of a query."""

    doc: str
    count: int  # of matches
    evidence: tuple[Evidence, ...]  # the sentences of the first few
    mentions: tuple[Evidence, ...]  # the match in each of those sentences
    copies: tuple[str, ...]  # the other documents with the same text

    def cells(self) -> dict[str, str]:
        first = self.evidence[0]
        return {"document": first.place, "matches": str(self.count), "text": one_line(first.text)}


def search(db: Database, query: str, top: int = 20, folder: str | PathLike[str] | None = None) -> Results[Hit]:
    """The documents with all the query's words and "quoted phrases": first those that have them in a row, by BM25."""
    sources.require_documents(db)
    quoted = re.findall(r'["“]([^"“”]*)["”]|(\S+)', storable(query))
    phrases = [phrase for inside, word in quoted if (phrase := one_line(inside or word.strip('"“”,;?')))]
    if not phrases:
        raise SeedsetError('There is nothing to search for. Give some words, or a "phrase in quotes".')
    require_positive(top=top)
    with db.transaction(write=False):
        within = sources.in_folder(db, Path(folder)) if folder else None
        return Results(islice(hits(db, phrases, within), top))


def hits(db: Database, phrases: Sequence[str], within: Mapping[int, str] | None = None) -> Iterator[Hit]:
    """`within` gives the sources that may be cited, and the name to cite each by."""
    whole, *parts = (term_pattern(unaccented(phrase)) for phrase in (" ".join(phrases), *phrases))
    for source in _sources(db, phrases, within):
        text = unaccented(source.text)
        if all(part.search(text) for part in parts):
            spans = [match.span() for match in whole.finditer(text)]
            yield _hit(db, source, spans or sorted(match.span() for part in parts for match in part.finditer(text)))


def sentences_with(db: Database, one: str, other: str, within: Mapping[int, str] | None = None) -> Iterator[Evidence]:
    first, second = term_pattern(one), term_pattern(other)
    for source in _sources(db, [one, other], within):
        sentences = (source.sentence(source.span(*match.span())) for match in second.finditer(source.text))
        yield from (sentence for sentence in sentences if first.search(sentence.text))


def _sources(db: Database, phrases: Sequence[str], within: Mapping[int, str] | None) -> Iterator[Source]:
    for found in _candidates(db, phrases):
        if within is None:
            yield sources.get(db, found)
        elif found in within:
            yield replace(sources.get(db, found), doc=within[found])


def _candidates(db: Database, phrases: Sequence[str]) -> Iterator[int]:
    if not (indexed := [phrase for phrase in phrases if not _UNINDEXED.search(phrase)]):
        yield from full_text.with_characters(db, max(phrases[0].split(), key=len))
        return
    yield from (in_a_row := full_text.containing(db, " ".join(indexed)))
    if len(indexed) > 1:
        given = set(in_a_row)
        yield from (source for source in full_text.containing_all(db, indexed) if source not in given)


def _hit(db: Database, source: Source, spans: list[tuple[int, int]]) -> Hit:
    sentences: dict[Evidence, Evidence] = {}
    for mention in (source.span(*span) for span in spans[:_QUOTED]):
        sentences.setdefault(source.sentence(mention), mention)
    copies = tuple(name for name in sources.names(db, source.id) if name != source.doc)
    return Hit(source.doc, len(spans), tuple(sentences), tuple(sentences.values()), copies)


def document(db: Database, doc: str) -> Document:
    """A document as the workspace holds it. Every offset refers to this text."""
    doc = storable(doc)
    if source := sources.named(db, doc):
        return Document(doc, source.text, sources.metadata(db, doc))
    raise sources.no_such_document(db, doc)
