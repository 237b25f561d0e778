"""A relation that a user taught, as a finder: `ask` and `extract` apply it to any passage."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import xxhash
from safetensors.numpy import load, save

from seedset.entities.terms import Terms
from seedset.errors import SeedsetError, unknown
from seedset.facts.encoder.reading import Known, Reading, encoder_id, read
from seedset.facts.encoder.windows import Window
from seedset.facts.patterns.contexts import contexts
from seedset.facts.patterns.matching import sentences_of
from seedset.facts.records import Claim, Mention
from seedset.facts.relations.entailment import entailment, wording
from seedset.facts.relations.pairs import Candidates, pair_arrays
from seedset.facts.relations.prototypes import Prototypes
from seedset.store import facts as stored
from seedset.store.database import Database

#: With a sentence, a pair's log-odds are these times its score above the even one, its entailment's log-odds, and 1.
_DESCRIBED = 0.6, 0.4, -0.5
_WORTH_CHECKING = 3.0  # how far below the even score a pair may be, for entailment to be asked about it
_CHECKED_A_PASSAGE = 6
_DOUBT = 0.6

Names = tuple[str, str]


@dataclass(frozen=True)
class Lesson:
    """What the user gave."""

    examples: tuple[Names, ...] = ()
    negatives: tuple[Names, ...] = ()
    says: str | None = None
    subject: str | None = None  # the name of a list
    object: str | None = None
    method: str = "default"


@dataclass
class LearnedRelation:
    db: Database
    name: str
    lesson: Lesson
    terms: list[list[str]]  # for the subject and the object, the terms that it must be one of, if any
    prototypes: Prototypes = field(default_factory=lambda: Prototypes({}, {}, {}))
    patterns: dict[str, float] = field(default_factory=dict)  # Espresso's, in place of prototypes
    even: float = 0.0  # the score at which a pair is as likely right as wrong
    threshold: float = 0.5
    version: str = ""

    @cached_property
    def types(self) -> list[Terms | None]:
        return [Terms(terms) if terms else None for terms in self.terms]

    @cached_property
    def _any_term(self) -> Terms:
        return Terms(term for terms in self.terms for term in terms)

    def read(self, windows: Sequence[Window], known: Known | None = None) -> list[Reading]:
        spans = {window: list((known or {}).get(window, ())) for window in windows}
        for window, given in spans.items() if any(self.terms) else ():
            listed = self._any_term.find(window.text)
            given += [(a, b) for a, b in listed if all(end <= a or b <= start for start, end in given)]
        spans = {window: sorted(given) for window, given in spans.items()}
        return read(self.db, windows, spans, pair_arrays if self.lesson.method == "default" else None)

    def validate(self, readings: Sequence[Reading]) -> list[list[Claim]]:
        if self.lesson.method == "espresso":
            return [self._matched(reading) for reading in readings]
        by_reading: dict[int, list[Claim]] = {id(reading): [] for reading in readings}
        if candidates := Candidates.of(readings):
            scores, counts, rows = self.scores(candidates), np.zeros(len(readings)), []
            for row in best_rows(candidates, scores, self.even - _WORTH_CHECKING):
                counts[candidates.reading[row]] += 1
                if counts[candidates.reading[row]] <= _CHECKED_A_PASSAGE or not self.lesson.says:
                    rows.append(row)
            for row, confidence in zip(rows, self.confidences(candidates, scores, rows).tolist(), strict=True):
                reading, subject, object_ = candidates.mentions(row)
                by_reading[id(reading)].append(Claim(subject, object_, self.name, confidence))
        return [by_reading[id(reading)] for reading in readings]

    def scores(self, candidates: Candidates) -> np.ndarray:
        return np.where(self.well_typed(candidates), self.prototypes.scores(candidates), -np.inf)

    def well_typed(self, candidates: Candidates) -> np.ndarray:
        fits = np.ones(len(candidates.linked), bool)
        if not self.lesson.examples:
            fits &= [_echoes(self.lesson.says or "", *candidates.mentions(row)) for row in range(len(fits))]
        for terms, entities in zip(self.types, candidates.entities.T, strict=True):
            if terms:
                fits &= np.array([any(name in terms for name in names) for names in candidates.names])[entities]
        return fits

    def entailed(self, candidates: Candidates, rows: Sequence[int]) -> np.ndarray:
        return entailment(self.db, self.lesson.says or "", [candidates.mentions(row) for row in rows])

    def confidences(self, candidates: Candidates, scores: np.ndarray, rows: Sequence[int]) -> np.ndarray:
        logits = scores[rows] - self.even
        if not self.lesson.says:
            return 1 / (1 + np.exp(-logits))
        logits = _DESCRIBED[0] * logits + _DESCRIBED[1] * self.entailed(candidates, rows) + _DESCRIBED[2]
        return _nearest_first(candidates, rows, 1 / (1 + np.exp(-logits)))

    def _matched(self, reading: Reading) -> list[Claim]:
        claims = []
        for subject, object_, patterns in (found for sentence in sentences_of(reading) for found in contexts(sentence)):
            confidence = max(self.patterns.get(pattern, 0) for pattern in patterns)
            if confidence and self.fits((reading.name(subject), reading.name(object_))):
                claims.append(Claim(subject, object_, self.name, confidence))
        return claims

    def fits(self, names: Names) -> bool:
        return all(not terms or name in terms for terms, name in zip(self.types, names, strict=True))

    def save(self, results: list[dict[str, Any]]) -> None:
        parts = {
            "centre": self.prototypes.centre,
            "positive": self.prototypes.positive,
            "negative": self.prototypes.negative,
        }
        arrays = {f"{part}:{view}": vector for part, views in parts.items() for view, vector in views.items()}
        lesson = asdict(self.lesson) | {
            "terms": self.terms,
            "patterns": self.patterns,
            "even": self.even,
            "encoder": encoder_id(),
        }
        stored.put_relation(self.db, stored.StoredRelation(self.name, lesson, save(arrays), results))

    @classmethod
    def load(cls, db: Database, name: str, *, to_apply: bool = True) -> "LearnedRelation":
        if not (kept := stored.get_relation(db, name)):
            raise unknown("learned relation", name, stored.relation_names(db))
        given = dict(kept.lesson)
        version = xxhash.xxh3_64_hexdigest(json.dumps(given).encode() + kept.model)
        if given.pop("encoder") != encoder_id() and to_apply:
            raise SeedsetError(f"{name!r} was learned by another version of seedset. Run `seedset learn {name}` again.")
        terms, patterns, arrays = given.pop("terms"), given.pop("patterns"), sorted(load(kept.model).items())
        even = given.pop("even")
        given |= {key: tuple(map(tuple, given[key])) for key in ("examples", "negatives")}
        parts = (
            {key.partition(":")[2]: vector for key, vector in arrays if key.startswith(part)}
            for part in ("centre", "positive", "negative")
        )
        return cls(db, name, Lesson(**given), terms, Prototypes(*parts), patterns, even, version=version)


def best_rows(candidates: Candidates, scores: np.ndarray, least: float = -np.inf) -> list[int]:
    """For each two entities of a passage, their best pair of mentions above `least`; the best of those first."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > least)]
    _, firsts = np.unique(candidates.entities[order] @ (len(candidates.names), 1), return_index=True)
    return order[np.sort(firsts)].tolist()


def _nearest_first(candidates: Candidates, rows: Sequence[int], confidences: np.ndarray) -> np.ndarray:
    """Doubt a pair across sentences as far as either argument has a partner within a sentence.

    Given both sentences, entailment passes a subject that the second says nothing of.
    """
    together, doubted = candidates.together[rows], confidences.copy()
    for entities in candidates.entities[rows].T:
        best = np.zeros(len(candidates.names))
        np.maximum.at(best, entities[together], confidences[together])
        doubted *= 1 - _DOUBT * best[entities] * ~together
    return doubted


def _echoes(says: str, reading: Reading, subject: Mention, object_: Mention) -> bool:
    """Whether the object's sentence has a word of the user's, and the subject is no date.

    With no example to go by, entailment alone passes "2011 acquired Skype" and "Warsaw acquired Marie Curie".
    """
    stems = [word[:5] for word in re.findall(r"[^\W\d]{4,}", wording(says).lower())]
    sentence = reading.text[slice(*reading.sentences[object_.sentence])].lower()
    return subject.type != "date" and (not stems or any(stem in sentence for stem in stems))
