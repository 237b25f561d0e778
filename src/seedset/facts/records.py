"""What the steps of fact finding pass to one another: passages, claims, queries and answers."""

import re
from dataclasses import dataclass
from typing import Literal

from seedset.results import Evidence, one_line

Form = Literal["name", "pronoun", "nominal", "value"]


@dataclass(frozen=True, slots=True)
class Mention:
    """A typed span of a passage. Mentions may overlap: "Danish" is a nationality inside "Danish Navy"."""

    start: int  # in the passage's text
    end: int
    type: str  # per, org, gpe, misc, or the type of a value: date, number, title, nationality, religion, ...
    sentence: int  # its place in the passage's sentences
    entity: int  # shared by the passage's mentions of one thing
    form: Form = "name"


@dataclass(frozen=True, slots=True)
class Passage:
    """Some consecutive sentences of a document, with their mentions in order of appearance."""

    doc: str
    offset: int  # where the text starts in the document
    text: str
    sentences: tuple[tuple[int, int], ...]
    mentions: tuple[Mention, ...]

    def spelling(self, mention: Mention) -> str:
        return one_line(self.text[mention.start : mention.end])

    def name(self, mention: Mention) -> str:
        """The fullest name of what the mention refers to here: "Ada Roe" for "she"."""
        same = [other for other in self.mentions if other.entity == mention.entity]
        return self.spelling(max(same, key=lambda other: (other.form in ("name", "value"), other.end - other.start)))

    def pairs(self) -> list[tuple[Mention, Mention]]:
        """Every ordered pair of mentions in one sentence that do not overlap."""
        by_sentence: dict[int, list[Mention]] = {}
        for mention in self.mentions:
            by_sentence.setdefault(mention.sentence, []).append(mention)
        groups = by_sentence.values()
        return [(a, b) for group in groups for a in group for b in group if a.end <= b.start or b.end <= a.start]


@dataclass(frozen=True, slots=True)
class Claim:
    """A validator's belief that a passage states a relation between two of its mentions."""

    subject: Mention
    object: Mention
    relation: str  # a base relation; each slot reads one, in either direction
    confidence: float


@dataclass(frozen=True, slots=True)
class Query:
    """A name and a chain of one or two slots; with no slots, every slot that has an answer."""

    id: str
    name: str
    slots: tuple[str, ...] = ()
    type: str | None = None  # per, org or gpe
    doc: str | None = None  # a document in which the name occurs, which tells namesakes apart


@dataclass(frozen=True, slots=True)
class Answer:
    """One row of `ask`. The evidence is whole sentences, the best first; `filler` is the object's own span."""

    query: str
    hop: int
    subject: str
    slot: str
    object: str
    normalized: str
    confidence: float
    evidence: tuple[Evidence, ...]
    type: str  # the object's mention type
    filler: Evidence
    support: int = 1  # distinct sources
    rival: bool = False  # another source's value for a slot that has only one

    def cells(self) -> dict[str, str]:
        return _cells(self)


@dataclass(frozen=True, slots=True)
class Fact:
    """One row of `extract`. An entity has the same name in every row."""

    subject: str
    subject_type: str
    slot: str
    object: str
    normalized: str  # for an entity, the name that it has as a subject
    type: str
    confidence: float
    support: int  # distinct sources
    rival: bool  # another source's value for a slot that has only one
    evidence: tuple[Evidence, ...]
    aliases: tuple[str, ...] = ()  # the subject's other names

    def cells(self) -> dict[str, str]:
        return _cells(self)


@dataclass(frozen=True, slots=True)
class Pair:
    """One row of `learn`."""

    relation: str
    rank: int
    subject: str
    object: str
    confidence: float
    evidence: tuple[Evidence, ...]
    support: int = 1  # distinct sources

    def cells(self) -> dict[str, str]:
        return {
            "rank": str(self.rank),
            "subject": self.subject,
            "object": self.object,
            "confidence": f"{self.confidence:.2f}",
            "evidence": f"{self.evidence[0].place}: {one_line(self.evidence[0].text)}",
        }


def _cells(row: Answer | Fact) -> dict[str, str]:
    return {
        "subject": row.subject,
        "slot": re.sub("^(?:per|org|gpe):", "", row.slot),
        "answer": row.object + (" (rival value)" if row.rival else ""),
        "confidence": f"{row.confidence:.2f}",
        "evidence": f"{row.evidence[0].place}: {one_line(row.evidence[0].text)}",
    }
