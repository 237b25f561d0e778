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
from corpora import SPARSE, Example, read_corpora
from sklearn.linear_model import LogisticRegression

from seedset.entities.spellings import fold
from seedset.facts.encoder.reading import Reading, read
from seedset.facts.encoder.windows import Window
from seedset.facts.knowledge.guard import denied
from seedset.facts.records import Claim, Mention
from seedset.facts.validators import ValidatorOptions
from seedset.facts.validators.default import CALIBRATION, DefaultValidator, Signs, bounded
from seedset.store.database import Database
from seedset.store.sources import Source

#: Not `origin`, which Re-DocRED also gives to people who merely have to do with a country.
RELATIONS = (
    *("date_of_birth", "date_of_death", "place_of_birth", "place_of_death", "employer", "school", "parent"),
    *("spouse", "sibling", "headquarters", "date_founded", "date_dissolved", "founder", "parent_organization"),
    *("member_of", *SPARSE),
)
FOLDS = 5
SHRINK = 0.4  # how far a relation's own bias may stray from the common one


class Judged(NamedTuple):
    example: int
    claim: Claim
    signs: Signs
    sentence: bool  # from KnowledgeNet, whose sentences were chosen for being likely to hold a fact
    right: bool


def judged(examples: list[Example], readings: list[Reading]) -> Iterator[Judged]:
    validator = DefaultValidator(ValidatorOptions())
    for number, (example, reading) in enumerate(zip(examples, readings, strict=True)):
        relations = example.complete.intersection(RELATIONS) - set(SPARSE if example.all_names else ())
        found = set()
        for claim, signs in sorted(validator.signs(reading), key=lambda judged: -judged[1].encoder):
            unlabelled = not example.all_names and "nominal" in (claim.subject.form, claim.object.form)
            if claim.relation in relations and not unlabelled and not denied(reading, claim):
                subjects, objects = (entities(example, reading, mention) for mention in (claim.subject, claim.object))
                facts = example.facts & {(a, b, claim.relation) for a in subjects for b in objects}
                if found.isdisjoint(facts):  # `ask` merges repeats.
                    found |= facts
                    yield Judged(number, claim, signs, not example.all_names, bool(facts))


def entities(example: Example, reading: Reading, mention: Mention) -> set[int | None]:
    """The labelled entities that a mention is: by its own span, or if that is unlabelled, by its entity's names.

    Where all names are labelled, a name with other bounds is wrong.
    """
    for spans in ([mention], [other for other in reading.mentions if other.entity == mention.entity]):
        spellings = {fold(reading.spelling(span)) for span in spans}
        touched = [name for name in example.names if any(m.start < name.end and name.start < m.end for m in spans)]
        if found := {
            n.entity for n in touched if not example.all_names or fold(example.text[n.start : n.end]) in spellings
        }:
            return found
    return set()


def features(rows: list[Judged]) -> np.ndarray:
    return np.array(
        [(*r.signs, r.sentence, *(SHRINK * (r.claim.relation == name) for name in RELATIONS)) for r in rows], float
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
    for part in range(FOLDS):
        out = folds == part
        chances[out] = fit(inputs[~out], right[~out]).predict_proba(inputs[out])[:, 1]
    chances = np.array([bounded(chance, row.claim, row.signs) for chance, row in zip(chances, rows, strict=True)])
    documents = np.array([not row.sentence for row in rows])
    counted = set(RELATIONS) - set(SPARSE)
    facts = [(a, b, name) for e in examples if e.all_names for a, b, name in e.facts if name in counted]
    total = sum(0.5 if name in ("spouse", "sibling") else 1 for *_, name in facts)
    merit = {}
    for threshold in np.arange(0.3, 0.56, 0.05).round(2).tolist():
        given = right[documents & (chances >= threshold)]
        f1 = 2 * given.sum() / (len(given) + total)
        merit[threshold] = f1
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
