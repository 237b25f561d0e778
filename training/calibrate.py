"""Fit the default validator's confidences and threshold on the documents that the encoder's training held back.

python training/calibrate.py --data DIR
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import Example, read_corpora
from sklearn.linear_model import LogisticRegression

from seedset.facts.guard import denied
from seedset.facts.reading import Reading, read
from seedset.facts.records import Mention
from seedset.facts.validators import ValidatorOptions
from seedset.facts.validators.default import CALIBRATION, DefaultValidator
from seedset.facts.windows import Window
from seedset.store.database import Database
from seedset.store.sources import Source

#: Re-DocRED labels few of the facts of these that its documents state, so only KnowledgeNet judges them.
SPARSE = ("residence", "leader")
RELATIONS = (
    *("date_of_birth", "date_of_death", "place_of_birth", "place_of_death", "origin", "employer", "school", "parent"),
    *("spouse", "sibling", "headquarters", "date_founded", "date_dissolved", "founder", "parent_organization"),
    *("member_of", *SPARSE),
)
FOLDS = 5
SHRINK = 0.4  # how far a relation's own bias may stray from the common one
LEAST_PRECISION = 0.75


class Judged(NamedTuple):
    example: int
    relation: str
    signs: tuple[float, ...]
    sentence: bool  # from KnowledgeNet, whose sentences were chosen for being likely to hold a fact
    right: bool


def judged(examples: list[Example], readings: list[Reading]) -> Iterator[Judged]:
    validator = DefaultValidator(ValidatorOptions())
    for number, (example, reading) in enumerate(zip(examples, readings, strict=True)):
        relations = example.complete.intersection(RELATIONS) - set(SPARSE if example.all_names else ())
        for claim, signs in validator.signs(reading):
            if claim.relation in relations and not denied(reading, claim):
                subjects, objects = (entities(example, reading, mention) for mention in (claim.subject, claim.object))
                right = any((a, b, claim.relation) in example.facts for a in subjects for b in objects)
                yield Judged(number, claim.relation, signs, not example.all_names, right)


def entities(example: Example, reading: Reading, mention: Mention) -> set[int | None]:
    """The labelled entities that a mention may be: by its own span, or if that is unlabelled, by its entity's."""
    for spans in ([mention], [other for other in reading.mentions if other.entity == mention.entity]):
        if found := {n.entity for n in example.names for m in spans if m.start < n.end and n.start < m.end}:
            return found
    return set()


def features(rows: list[Judged]) -> np.ndarray:
    return np.array(
        [(*r.signs, r.sentence, *(SHRINK * (r.relation == name) for name in RELATIONS)) for r in rows], float
    )


def fit(inputs: np.ndarray, right: np.ndarray) -> LogisticRegression:
    return LogisticRegression(fit_intercept=False, max_iter=1000).fit(inputs, right)


def calibration_error(chances: np.ndarray, right: np.ndarray) -> float:
    """The expected calibration error over ten equal bins."""
    return float(np.abs(np.bincount((chances * 10).astype(int), chances - right)).sum() / len(chances))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    corpora = read_corpora(parser.parse_args().data)
    examples = [example for source in ("redocred", "knowledgenet") for example in corpora[source] if example.held_back]
    windows = [Window(Source(0, "", "", "", e.text), 0, e.text, tuple(e.sentences)) for e in examples]
    with tempfile.TemporaryDirectory() as folder:
        db = Database(Path(folder) / "scratch.seedset")
        rows = list(judged(examples, read(db, windows)))
        db.close()

    inputs, right = features(rows), np.array([row.right for row in rows])
    folds, chances = np.array([row.example % FOLDS for row in rows]), np.zeros(len(rows))
    for fold in range(FOLDS):
        out = folds == fold
        chances[out] = fit(inputs[~out], right[~out]).predict_proba(inputs[out])[:, 1]
    documents = np.array([not row.sentence for row in rows])
    counted = set(RELATIONS) - set(SPARSE)
    facts = [(a, b, name) for e in examples if e.all_names for a, b, name in e.facts if name in counted]
    total = sum(0.5 if name in ("spouse", "sibling") else 1 for *_, name in facts)
    merit = {}
    for threshold in np.arange(0.3, 0.75, 0.05).round(2).tolist():
        given = right[documents & (chances >= threshold)]
        f1 = 2 * given.sum() / (len(given) + total)
        merit[threshold] = min(given.mean(), LEAST_PRECISION), f1
        print(f"threshold {threshold:.2f}: precision {given.mean():.3f}, recall {given.sum() / total:.3f}, F1 {f1:.3f}")
    shown = chances >= 0.1
    error = calibration_error(chances[shown], right[shown])
    print(f"calibration error, cross-validated, of {shown.sum()} claims above 0.1: {error:.3f}")

    weights = fit(inputs, right).coef_[0]
    (*slopes, bias, sentence), own = weights[: -len(RELATIONS)], weights[-len(RELATIONS) :]
    relations = {
        name: np.round([*slopes, bias + SHRINK * extra + sentence * (name in SPARSE)], 3).tolist()
        for name, extra in zip(RELATIONS, own, strict=True)
    }
    lines = ",\n".join(f'  "{name}": {values}' for name, values in relations.items())
    CALIBRATION.write_text(f'{{"threshold": {json.dumps(max(merit, key=merit.get))}, "relations": {{\n{lines}\n}}}}\n')


if __name__ == "__main__":
    main()
