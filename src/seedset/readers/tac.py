"""The files of TAC KBP Cold Start slot filling: queries, runs and assessments, and the ids that join them."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from seedset.readers.files import Unreadable, read_text

_PREFIX = "CSSF16_ENG_"
_SPAN = re.compile(r".+:\d+-\d+")


@dataclass(frozen=True, slots=True)
class EntryPoint:
    """An SF query: one mention of the entity that the LDC query `group` asks about."""

    id: str
    name: str
    slots: tuple[str, ...]
    type: str | None
    doc: str | None
    group: str


@dataclass(frozen=True, slots=True)
class Response:
    """What identifies a line of a run. Each provenance is its spans, sorted and joined by commas."""

    query: str
    provenance: str
    filler: str
    filler_provenance: str

    @property
    def next_query(self) -> str:
        """The id of the hop-1 query that asks about this filler."""
        return f"{self.query}_{_digest(f'{self.query}:{self.filler}:{self.filler_provenance}', 12)}"


@dataclass(frozen=True, slots=True)
class Assessment:
    response: Response
    correct: bool
    nominal: bool
    answer: tuple[str, ...]  # its equivalence class: ("2",), at hop 1 ("2", "1"), or () for none
    named: bool  # whether that class has a name among its mentions


def read_queries(path: Path) -> list[EntryPoint]:
    """SF queries as they are, and LDC queries as one SF query for each of their mentions."""
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
    except ElementTree.ParseError as error:
        raise Unreadable(path, "not valid XML", f"Give TAC's <query_set> of queries ({error}).") from error
    points = [point for query in root.iter("query") for point in _entry_points(query, path)]
    if not points:
        raise Unreadable(path, "no queries", "Give TAC's <query_set> of <query> elements.")
    points = list(dict.fromkeys(points))
    for (name, _), count in Counter((point.id, point.group) for point in points).items():
        if count > 1:
            raise Unreadable(path, f"two queries have the id {name!r}", "Give each its own.")
    return points


def _entry_points(query: ElementTree.Element, path: Path) -> Iterator[EntryPoint]:
    group, mentions = query.get("id", "").strip(), query.findall(".//mention")
    first, second = _field(query, "slot0") or _field(query, "slot"), _field(query, "slot1")
    if not group or (second and not first):
        raise Unreadable(path, f"the query {group!r} has no {'<slot0>' if group else 'id'}", "Add it.")
    slots, kind = tuple(filter(None, (first, second))), _field(query, "enttype").lower() or None
    for mention in mentions or [query]:
        fields = {tag: _field(mention, tag) for tag in ("name", "docid", "beg", "end")}
        if missing := [tag for tag in (fields if mentions else ["name"]) if not fields[tag]]:
            raise Unreadable(path, f"the query {group!r} has no <{missing[0]}>", "Add it.")
        name, *place = fields.values()
        key = _PREFIX + _digest(":".join([*place, *slots]), 10) if mentions else group
        yield EntryPoint(key, name, slots, kind, fields["docid"] or None, group)


def _field(element: ElementTree.Element, tag: str) -> str:
    return " ".join(element.findtext(tag, "").split())


def _digest(text: str, digits: int) -> str:
    escaped = json.dumps(text, ensure_ascii=False)[1:-1]
    return hashlib.md5(bytes(16) + escaped.encode(), usedforsecurity=False).hexdigest()[-digits:]


def read_run(path: Path) -> tuple[str, list[Response]]:
    """The run's id and its responses, the most confident first."""
    runs, ranked = set(), []
    for place, (query, _, run, provenance, filler, _, source, last) in _rows(path, 8, "a run"):
        number = last.partition("#")[0].strip()
        try:
            confidence = float(number.replace(",", "."))
        except ValueError:
            confidence = 0
        if not 0 < confidence <= 1:
            raise Unreadable(place, f"the confidence {number!r} is not in (0, 1]", "Write it like 0.75.")
        runs.add(run)
        ranked.append((-confidence, query, _spans(provenance, place), filler, _spans(source, place)))
    if len(runs) > 1:
        raise Unreadable(path, f"holds the runs {', '.join(sorted(runs))}", "Put each in a file of its own.")
    return min(runs, default="-"), [Response(*row[1:]) for row in sorted(ranked)]


def read_assessments(path: Path) -> list[Assessment]:
    assessments = []
    for place, cells in _rows(path, 10, "assessments"):
        _, query, provenance, filler, source, judgment, form, _, answer, best_form = cells
        if judgment.upper() not in ("C", "W", "X"):
            raise Unreadable(place, f"the judgment {judgment!r} is not C, W or X", "Mend it, or remove the line.")
        response = Response(query.partition(":")[0], _spans(provenance, place), filler, _spans(source, place))
        correct, nominal, named = judgment.upper() == "C", form.upper() == "NOM", best_form.upper().startswith("NAM")
        assessments.append(Assessment(response, correct, nominal, tuple(answer.split(":")[1:]), named))
    if not assessments:
        raise Unreadable(path, "no assessments", "Each line needs ten columns, separated by tabs.")
    return assessments


def _rows(path: Path, columns: int, kind: str) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            place, cells = f"{path}, line {number}", [cell.strip() for cell in line.split("\t")]
            extra = "".join(cells[columns:])
            if len(cells) < columns or (extra and not extra.startswith("#")):
                raise Unreadable(
                    place, f"{len(cells)} columns", f"TAC's format for {kind} has {columns}, between tabs."
                )
            yield place, cells[:columns]


def _spans(provenance: str, place: str) -> str:
    spans = sorted(span.strip() for span in provenance.split(","))
    if not all(map(_SPAN.fullmatch, spans)):
        raise Unreadable(place, f"{provenance!r} is no provenance", "Write it as docid:beg-end, and use no header.")
    return ",".join(spans)
