"""Sentence boundaries, in text that may be hard-wrapped."""

import re
from itertools import pairwise

from sentencex import get_sentence_boundaries

_LINE = re.compile(r"[^\n\r\f\u2029]*(?:\r\n|[\n\r\f\u2029])?")
_ITEM = re.compile(r"\s*(?:[-*+•·>|]\s|#{1,6}\s|\d{1,3}[.)]\s|[-=`]{3}|\w[\w-]{0,20}:\s)")
_STOP = re.compile(r"[.!?](?:\s|$)")
_SHORT_LINE = 40
_WIDEST_WRAP = 140


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Each sentence's start and end, without the white space around it."""
    spans = []
    for start, end in _blocks(text):
        block = text[start:end].replace("\n", " ").replace("\r", " ").replace("\f", " ")
        block = block.replace(" May.", " Day.")  # sentencex takes the month for an abbreviation.
        cuts = [found["start_index"] for found in get_sentence_boundaries("en", block)]
        for left, right in pairwise([0, *cuts[1:], len(block)]):
            if sentence := block[left:right].lstrip():
                first = start + right - len(sentence)
                spans.append((first, first + len(sentence.rstrip())))
    return spans


def _blocks(text: str) -> list[tuple[int, int]]:
    """Paragraphs, headings and list items: the lines that belong together."""
    lines = _LINE.findall(text)
    blocks, start, at = [], 0, 0
    for line, following in pairwise([*lines, ""]):
        at += len(line)
        if not _wraps(line.strip(), following.strip()):
            if line.strip():
                blocks.append((start, at))
            start = at
    return blocks


def _wraps(line: str, following: str) -> bool:
    """Whether a line runs on into the next, rather than being a heading, an item or a paragraph's end."""
    if not line or not following or line.startswith(("#", "|")) or _ITEM.match(following):
        return False
    if len(following) > _WIDEST_WRAP and not following[0].islower():
        return False
    return len(line) >= _SHORT_LINE or len(following) >= _SHORT_LINE or bool(_STOP.search(following))
