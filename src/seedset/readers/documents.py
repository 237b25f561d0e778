"""Documents from a file, in whichever format its suffix or else its first bytes tell."""

import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath

from seedset.readers import limits, mail
from seedset.readers.conll import conll_texts
from seedset.readers.files import Unreadable
from seedset.readers.ldc import is_ldc, split_documents
from seedset.readers.markup import docx_text, html_text
from seedset.readers.parts import Part
from seedset.readers.pdf import pdf_text
from seedset.readers.records import Document, Found, document, read_json, read_parquet, read_rows
from seedset.readers.tables import WORKBOOKS

UNSUPPORTED = "unsupported file type"
_MAIL_HEADER = re.compile(rb"(?:return-path|received|delivered-to|message-id|mime-version|x-[\w-]+): ", re.IGNORECASE)
_HEAD = 4000

Reader = Callable[[Part], Iterator[Document | Unreadable | Part]]


def is_hidden(name: str) -> bool:
    """Also what file managers, Office and seedset itself leave in folders."""
    litter = name.lower() in ("__macosx", "thumbs.db", "desktop.ini") or re.search(r"\.seedset(-\w+)?$", name)
    return name.startswith((".", "~$")) or bool(litter)


def read_part(part: Part, parts: Callable[[Part], Found] | None = None) -> Found:
    """A part's documents, and in their place what could not be read. `parts` reads those inside it."""
    try:
        if part.depth > limits.NESTING:
            raise Unreadable(part.name, "nested too deeply", f"Unpack it: {limits.NESTING} levels are read.")
        empty = True
        reader = _READERS.get(part.kind, _unnamed)
        for item in reader(part) if reader is _plain or part.head(1) else ():
            empty = False
            yield from (parts or read_part)(item) if isinstance(item, Part) else [item]
        if empty:
            yield document(part.name, "")
    except Unreadable as problem:
        yield problem
    except MemoryError:
        yield Unreadable(part.name, "needs too much memory", "Split it, or save it as text.")
    except RecursionError:
        yield Unreadable(part.name, "nested too deeply", "Save it as text.")
    except Exception as error:  # Each parser has failures of its own, and none may stop the run.
        yield Unreadable(part.name, "damaged or locked file", f"Save it again, with no password ({error}).")


def _plain(part: Part) -> Found:
    text = part.text(4 * limits.DOCUMENT_CHARACTERS)
    yield from _ldc_documents(part, text) if is_ldc(text) else [document(part.name, text)]


def _ldc(part: Part) -> Found:
    if not is_ldc(text := part.text()):
        raise Unreadable(part.name, UNSUPPORTED, "Of XML and SGML, seedset reads LDC documents alone.")
    return _ldc_documents(part, text)


def _ldc_documents(part: Part, text: str) -> Found:
    return (document(name or part.name, body) for name, body in split_documents(text))


def _conll(part: Part) -> Found:
    texts = conll_texts(part.text())
    return (document(part.name + f":{number}" * (len(texts) > 1), text) for number, text in enumerate(texts, 1))


def _whole(text_of: Callable[[Part], str]) -> Reader:
    """The reader of a format whose file is one document."""
    return lambda part: iter([document(part.name, text_of(part))])


def _members(part: Part) -> Iterator[Part]:
    with part.seekable() as stream, zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not any(is_hidden(n) for n in PurePath(member.filename).parts if n != ".."):
                yield part.inner(f"/{member.filename}", partial(archive.open, member), packed=True)


def _unnamed(part: Part) -> Iterator[Document | Unreadable | Part]:
    """Mail folders and LDC's corpora name their files with no suffix, or with one that says nothing."""
    head = part.head(_HEAD)
    for reader, fits in (
        (_READERS[".pdf"], head.startswith(b"%PDF-")),
        (mail.messages, mail.MAILBOX_LINE.match(head)),
        (mail.read_message, _MAIL_HEADER.match(head)),
        (_ldc, is_ldc(head.decode("latin-1"))),
        (_plain, not part.kind.strip(".")),
    ):
        if fits:
            return reader(part)
    raise Unreadable(part.name, UNSUPPORTED, "Save it as text, PDF, DOCX, HTML, mail or a table.")


_READERS: dict[str, Reader] = {
    **dict.fromkeys([".txt", ".text", ".md", ".markdown", ".rst"], _plain),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_json),
    **dict.fromkeys([".csv", ".tsv", *WORKBOOKS], read_rows),
    **dict.fromkeys([".xml", ".sgm", ".sgml"], _ldc),
    **dict.fromkeys([".conll", ".conllu", ".iob", ".bio"], _conll),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _whole(lambda part: html_text(part.text(), part.name))),
    ".pdf": _whole(pdf_text),
    ".docx": _whole(docx_text),
    ".parquet": read_parquet,
    ".eml": mail.read_message,
    ".mbox": mail.messages,
    ".zip": _members,
}


def needs_parser(kind: str) -> bool:
    """Text and JSON take time in proportion to their size, and are read with no process of their own."""
    return _READERS.get(kind) not in (_plain, read_json)
