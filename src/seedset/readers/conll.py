"""CoNLL and CoNLL-U files as documents. Their tags are left out."""

import re
from collections.abc import Iterator
from itertools import groupby

_TOUCHING = re.compile(r" (?=[,.;:!?%)\]]+(?: |$)|(?:['’](?:s|re|ve|ll|d|m)|n['’]t)\b)|(?<=[(\[]) ")
_NEW_DOCUMENT = re.compile(r"^(?:-DOCSTART-|# ?newdoc|#begin document).*", re.MULTILINE)
_GIVEN_TEXT = re.compile(r"# ?text ?= ?(.+)")
_COMMENT = re.compile(r"#(?: ?[\w.]+ ?=|end document| newpar)[^\t]*$")  # Elsewhere, # is a token.


def conll_texts(text: str) -> list[str]:
    """Each document's sentences, with an empty line between them."""
    documents = _NEW_DOCUMENT.split(re.sub(r"\r\n?", "\n", text))
    return [text for lines in documents if (text := "\n\n".join(filter(None, _sentences(lines))))]


def _sentences(document: str) -> Iterator[str]:
    for filled, block in groupby(map(str.strip, document.split("\n")), bool):
        lines = list(block) * filled
        given = [found[1] for line in lines if (found := _GIVEN_TEXT.match(line))]
        separator = "\t" if any("\t" in line for line in lines) else None
        lines = [line for line in lines if not (_COMMENT.match(line) or (separator and re.match("#[^\t]+$", line)))]
        rows = [line.split(separator) for line in lines]
        if all(len(cells) > 2 and re.fullmatch(r"\d+([-.]\d+)?", cells[0]) for cells in rows) and _counts(rows):
            rows = [cells[1:] for cells in rows if cells[0].isdecimal()]
        yield given[0] if given else _TOUCHING.sub("", " ".join(cells[0].strip() for cells in rows))


def _counts(rows: list[list[str]]) -> bool:
    return bool(rows) and re.match(r"[01]\b", rows[0][0]) is not None
