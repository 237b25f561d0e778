"""Text whose entity mentions are marked and typed: CoNLL, CoNLL-U and DocRED files."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from seedset.readers.files import Unreadable, parse_object, read_text

_TAG = re.compile(r"O|([BIESLU])[-_](.+)", re.IGNORECASE)
_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")  # In CoNLL-U, "(7-person-..." opens mention 7 and "7)" closes it.
_LONGEST_TERM = 6
_TERM_PARTS = {"PROPN", "NOUN", "ADJ", "NUM"}

_Block = list[tuple[str, str]]  # A sentence's lines, each after its place in the file.


class Mention(NamedTuple):
    """Tokens `start` up to `end` of a sentence."""

    start: int
    end: int
    type: str


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    tokens: list[str]
    mentions: list[Mention]


def read_tagged(path: Path) -> list[TaggedSentence]:
    """The file's sentences. Its content tells the format, whatever its name."""
    text = read_text(path)
    lines = [(f"{path}, line {number}", line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)]
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        sentences = [sentence for place, record in _records(path, text, lines) for sentence in _docred(record, place)]
    else:
        blocks = [list(block) for filled, block in groupby(lines, lambda line: bool(line[1])) if filled]
        conllu = any(line.startswith("1\t") and line.count("\t") == 9 for _, line in lines)
        sentences = [sentence for sentence in map(_conllu if conllu else _conll, blocks) if sentence.tokens]
    if not any(sentence.mentions for sentence in sentences):
        raise Unreadable(
            path, "no tagged mentions", "Give CoNLL with tags such as B-PER, CoNLL-U with Entity= or NER=, or DocRED."
        )
    return sentences


def _conll(block: _Block) -> TaggedSentence:
    """The token is in the first column, or the second if the first counts them. The tag is the last that there is."""
    rows, tags = [], []
    for place, line in block:
        cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
        found = [cell for cell in cells[1:] if _TAG.fullmatch(cell)]
        if line.startswith("-DOCSTART-") or (line.startswith("#") and found[-1:] != cells[-1:]):
            continue
        if not found:
            raise Unreadable(
                place,
                f"{line[:40]!r} is not a token and a tag",
                "Put a token first on each line and a tag such as B-PER, I-PER or O last, with spaces or tabs between.",
            )
        rows.append(cells)
        tags.append(found[-1])
    counted = all(len(cells) > 2 and cells[0] == str(number) for number, cells in enumerate(rows, 1))
    return TaggedSentence([cells[counted] for cells in rows], _spans(tags))


def _spans(tags: list[str]) -> list[Mention]:
    """The mentions of IOB1, IOB2, BIOES or BILOU tags."""
    mentions: list[Mention] = []
    running = None  # The type of the mention that the next token may continue.
    for at, tag in enumerate(tags):
        part, kind = tag[0].upper(), tag[2:]
        if part in "IEL" and kind == running:
            mentions[-1] = mentions[-1]._replace(end=at + 1)
        elif kind:
            mentions.append(Mention(at, at + 1, kind))
        running = kind if part in "BI" else None
    return mentions


def _conllu(block: _Block) -> TaggedSentence:
    rows = []
    for place, line in block:
        if not line.startswith("#"):
            if len(cells := line.split("\t")) != 10:
                raise Unreadable(place, f"{len(cells)} columns", "CoNLL-U has ten, separated by tabs.")
            if cells[0].isdecimal():  # Not a range such as 3-4, nor an empty node such as 3.1.
                rows.append(cells)
    notes = [dict(note.partition("=")[::2] for note in cells[9].split("|")) for cells in rows]
    tags = [note.get("NER") or note.get("NE") or note.get("name") or "O" for note in notes]
    mentions = _spans([tag if _TAG.fullmatch(tag) else "O" for tag in tags])
    phrases = _bracketed([note.get("Entity", "") for note in notes])
    terms = (_term(phrase, [cells[3] for cells in rows]) for phrase in phrases)
    return TaggedSentence([cells[1] for cells in rows], sorted({*mentions, *filter(None, terms)}))


def _bracketed(marks: list[str]) -> Iterator[Mention]:
    opened: dict[str, list[tuple[int, str]]] = {}
    for at, mark in enumerate(marks):
        for fields, closed, ending in _BRACKET.findall(mark):
            if fields:
                name, kind, *_ = f"{fields}-".split("-")
                opened.setdefault(name, []).append((at, kind))
                ending = name if closed else ""
            if opened.get(ending):
                start, kind = opened[ending].pop()
                yield Mention(start, at + 1, kind)


def _term(phrase: Mention, parts: list[str]) -> Mention | None:
    """The name or term in a noun phrase, since coreference marks pronouns, determiners and whole clauses too."""
    start, end, kind = phrase
    while start < end and parts[start] in ("DET", "PRON"):
        start += 1
    if end > start and parts[end - 1] == "PART":  # A possessive's ending.
        end -= 1
    if not kind or not 0 < end - start <= _LONGEST_TERM:
        return None
    name = parts[start] == parts[end - 1] == "PROPN"
    noun = parts[end - 1] in ("NOUN", "PROPN") and _TERM_PARTS.issuperset(parts[start:end])
    return Mention(start, end, kind) if name or noun else None


def _records(path: Path, text: str, lines: _Block) -> list[tuple[str, Any]]:
    """The documents of a JSON array or of JSON Lines."""
    if not text.lstrip().startswith("["):
        return [(place, parse_object(line, place)) for place, line in lines if line]
    try:
        return [(f"{path}, document {number}", record) for number, record in enumerate(json.loads(text), 1)]
    except ValueError as error:
        raise Unreadable(path, "not valid JSON", f"Mend it, or copy it again ({error}).") from error


def _docred(record: Any, place: str) -> list[TaggedSentence]:
    try:
        sentences = [TaggedSentence([str(token) for token in tokens], []) for tokens in record["sents"]]
        for mention in (mention for entity in record["vertexSet"] for mention in entity):
            sentence, (start, end) = sentences[int(mention["sent_id"])], map(int, mention["pos"])
            if not 0 <= start < end <= len(sentence.tokens):
                raise Unreadable(place, f"the pos {mention['pos']} is outside its sentence", "Count in tokens, from 0.")
            sentence.mentions.append(Mention(start, end, mention["type"].strip()))
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise Unreadable(
            place, "not a DocRED document", "It needs sents, and a vertexSet of mentions with sent_id, pos and type."
        ) from error
    return [TaggedSentence(sentence.tokens, sorted(set(sentence.mentions))) for sentence in sentences]
