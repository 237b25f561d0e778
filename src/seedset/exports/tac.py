"""Answers as a TAC KBP 2016 Cold Start slot filling run."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from seedset.facts.records import Answer
from seedset.facts.slots import ENTITY_TYPES, find_slots
from seedset.readers.ldc import PADDING
from seedset.readers.tac import Response
from seedset.results import Evidence, one_line

_MOST_SPANS = 4
_LONGEST_SPAN = 150
_CHUNK = re.compile(rf"\S(?:.{{0,{_LONGEST_SPAN - 2}}}\S)?(?!\S)|\S{{{_LONGEST_SPAN}}}", re.DOTALL)
_STRING_RELATIONS = ("alternate_name", "origin")  # Their fillers may be names, yet TAC types them as strings.


def run_lines(answers: Iterable[Answer], run_id: str = "seedset") -> Iterator[str]:
    """A line for each answer. A hop-1 line has the id that TAC derives from its parent's line."""
    below: dict[tuple[str, str | None], list[Answer]] = defaultdict(list)
    for answer in answers:
        if not answer.rival:
            below[answer.query, answer.subject if answer.hop else None].append(answer)
    for query, subject in list(below):
        for parent in _allowed(below[query, None]) if subject is None else ():
            response = _response(_cell(query), parent)
            yield _line(response, parent, run_id)
            for child in _allowed(below.pop((query, parent.object), [])):
                yield _line(_response(response.next_query, child), child, run_id)


def _allowed(answers: list[Answer]) -> Iterator[Answer]:
    """The most confident first, and only one for a single-valued slot."""
    filled = set()
    for answer in sorted(answers, key=lambda answer: -answer.confidence):
        if not (answer.slot in filled and find_slots(answer.slot)[0].single):
            filled.add(answer.slot)
            yield answer


def _response(query: str, answer: Answer) -> Response:
    filler = answer.normalized if answer.type == "date" and answer.normalized else answer.object
    source = answer.filler
    end = min(source.end + _padding_after(source, answer.evidence), source.start + _LONGEST_SPAN)
    return Response(query, _justification(answer), _cell(filler), _span(source.doc, source.start, end))


def _padding_after(filler: Evidence, evidence: Iterable[Evidence]) -> int:
    """How much longer the filler is in an LDC source, where its last word has escapes."""
    rests = [one.text[filler.end - one.start :] for one in evidence if one.doc == filler.doc and one.start < filler.end]
    return max((len(rest) - len(rest.lstrip(PADDING)) for rest in rests), default=0)


def _justification(answer: Answer) -> str:
    """The best evidence, cut between words into spans that TAC allows. Those nearest the filler come first."""
    filler, spans = answer.filler, []
    for one in answer.evidence:
        chunks = [(one.start + chunk.start(), one.start + chunk.end()) for chunk in _CHUNK.finditer(one.text)]
        chunks.sort(key=lambda chunk: max(chunk[0] - filler.start, filler.start - chunk[1], 0))
        spans += [_span(one.doc, *chunk) for chunk in chunks]
    return ",".join(sorted(list(dict.fromkeys(spans))[:_MOST_SPANS]))


def _span(doc: str, start: int, end: int) -> str:
    """TAC's end is inclusive."""
    name = re.sub(r"[\s,#]", lambda mark: quote(mark[0]), doc)
    return f"{name}:{start}-{end - 1}"


def _cell(text: str) -> str:
    """Text that opens no column, line or comment."""
    return one_line(text.replace("#", " "))


def _line(response: Response, answer: Answer, run_id: str) -> str:
    slot = find_slots(answer.slot)[0]
    kind = answer.type if answer.type in slot.fillers else slot.fillers[0]
    kind = kind.upper() if kind in ENTITY_TYPES and slot.relation.name not in _STRING_RELATIONS else "STRING"
    cells = response.query, answer.slot, _cell(run_id), response.provenance, response.filler, kind
    return "\t".join([*cells, response.filler_provenance, f"{max(answer.confidence, 0.001):.3f}"])
