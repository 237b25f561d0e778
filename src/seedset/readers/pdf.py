"""A PDF's text, with its lines joined into paragraphs again and a form feed after each page."""

import re
import unicodedata
from collections.abc import Sequence

from seedset.readers.files import Unreadable
from seedset.readers.parts import Part

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_MARKED_HYPHEN = re.compile(r"[\x02\ufffe]\s*|\u00ad\s+")  # PDFium's mark for one at the end of a line
_PAGE_NUMBER = re.compile(r"(?:page )?[-–— ]*\d{1,4}[-–— ]*(?:(?:of|/) \d+)?", re.IGNORECASE)
_ITEM = re.compile(r"[•◦▪‣*·]\s|\d{1,2}[.)]\s+[A-Z]")
_WORD = re.compile(r"\w+(?:-\w+)*")
_FULL = 0.8  # of the width of the lines around it


def pdf_text(part: Part) -> str:
    import pypdfium2

    with part.seekable() as stream:
        try:
            with pypdfium2.PdfDocument(stream) as pdf:
                pages = []
                for page in pdf:
                    pages.append(page.get_textpage().get_text_range())
                    page.close()
        except pypdfium2.PdfiumError as error:
            raise Unreadable(
                part.name, "damaged or locked file", f"Save it again, with no password. {error}"
            ) from error
    return rejoined(pages)


def rejoined(pages: Sequence[str]) -> str:
    """A line runs on unless it stops short of the margin. A word that a page break cut stays on its first page."""
    lines = [(number, line) for number, page in enumerate(pages) for line in _lines(page)]
    words = {word for _, line in lines for word in _WORD.findall(line.lower())}
    pieces: list[str] = []
    page, previous = 0, ""
    for at, (number, line) in enumerate(lines):
        breaks, page, rest = "\f" * (number - page), number, line
        if previous.endswith("-") and previous[-2:-1].isalnum() and line[0].isalnum():
            ending, _, rest = line.partition(" ")
            if _is_soft(previous, ending, words):
                pieces[-1] = pieces[-1][:-1]
            pieces.append(ending)
            joint = breaks or " " * bool(rest)
        elif previous:
            width = max(len(near) for _, near in lines[max(at - 3, 0) : at + 2])
            full = len(previous) + len(line.split()[0]) >= _FULL * width and not _ITEM.match(line)
            joint = (breaks or " ") if full or line[0].islower() else "\n\n" + breaks
        else:
            joint = breaks
        pieces += [joint + rest] * bool(joint + rest)
        previous = line
    return "".join(pieces) + "\f" * (len(pages) - page)


def _lines(page: str) -> list[str]:
    """Without the page's number, which would fall inside a sentence."""
    text = _MARKED_HYPHEN.sub("-\n", page.translate(_LIGATURES))
    lines = [" ".join(words) for line in text.splitlines() if (words := line.split())]
    return [line for at, line in enumerate(lines) if 0 < at < len(lines) - 1 or not _PAGE_NUMBER.fullmatch(line)]


def _is_soft(line: str, ending: str, words: set[str]) -> bool:
    """Whether a hyphen at the end of a line is no part of its word, going by how the document spells it elsewhere."""
    left, right = _WORD.findall(line)[-1], _WORD.findall(ending)[0]
    if (left + right).lower() in words:
        return True
    compound = f"{left}-{right}".lower() in words or "-" in left + right
    return not compound and left[-1].isalpha() and (right[0].islower() or (left + right).isupper())
