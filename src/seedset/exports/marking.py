"""Evidence cut into plain and marked parts, for the report and the page. JavaScript does not count in code points."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from seedset.entities.names import occurrences
from seedset.results import Evidence

Span = tuple[int, int]


def parts(text: str, **spans: Iterable[Span]) -> list[tuple[str, str]]:
    """The text in pieces, each with the names of the kinds of span that cover it."""
    placed = [(start, end, kind) for kind, some in spans.items() for start, end in some]
    cuts = sorted({0, len(text), *(at for *ends, _ in placed for at in ends if 0 < at < len(text))})
    return [
        (text[a:b], " ".join(sorted({kind for start, end, kind in placed if start <= a < end})))
        for a, b in pairwise(cuts)
    ]


def quote(evidence: Evidence, marked: Iterable[Evidence] = (), names: Sequence[str] = ()) -> dict[str, Any]:
    """A span with the given mentions marked or, if it holds none of them, the last of the names."""
    inside = (m for m in marked if m.doc == evidence.doc and evidence.start <= m.start and m.end <= evidence.end)
    marks = [(m.start - evidence.start, m.end - evidence.start) for m in inside]
    marks = marks or [span for name in names[-1:] for span in occurrences(name, evidence.text)]
    subject = [span for name in names[:-1] for span in occurrences(name, evidence.text)]
    return {
        "doc": evidence.doc,
        "page": evidence.page,
        "span": (evidence.start, evidence.end),
        "marks": [(start + evidence.start, end + evidence.start) for start, end in marks],
        "parts": parts(evidence.text, mark=marks, subject=subject),
    }
