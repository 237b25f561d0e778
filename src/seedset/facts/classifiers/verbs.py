"""`train` and `classify`, from files to a saved model and back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import xxhash

from seedset.errors import SeedsetError, log, unknown
from seedset.facts.classifiers.fitting import Examples, fit, tune
from seedset.facts.classifiers.labels import NO_RELATION, is_none
from seedset.facts.classifiers.model import FILE, Classifier, Settings
from seedset.facts.classifiers.networks import NETWORKS
from seedset.models.hub import DEFAULT_ENCODER, fetch
from seedset.readers.labelled import Sentence, read_sentences
from seedset.results import Results, one_line

_FEWEST_TO_HOLD_BACK = 500
_MOST_LABELS = 2000


@dataclass(frozen=True, slots=True)
class Prediction:
    id: str | int
    relation: str
    confidence: float
    head: str
    tail: str

    def cells(self) -> dict[str, str]:
        return {
            "id": str(self.id),
            "head": one_line(self.head),
            "relation": self.relation,
            "tail": one_line(self.tail),
            "confidence": f"{self.confidence:.2f}",
        }


def train(
    labelled: str | Path,
    out: str | Path,
    *,
    dev: str | Path | None = None,
    method: str = "transformer",
    binary: bool = False,
    encoder: str = DEFAULT_ENCODER,
    epochs: int | None = None,
    seed: int = 0,
) -> Classifier:
    """Train a classifier on a file of labelled sentences, and save it in the folder `out`.

    `dev` calibrates its confidences. Without it, a tenth of a file of 500 sentences or more is held back for that.
    """
    if method not in NETWORKS:
        raise unknown("method", method, NETWORKS)
    if (epochs is not None and epochs < 1) or not 0 <= seed < 2**32:
        raise SeedsetError(f"Cannot train with epochs={epochs}, seed={seed}. Give epochs from 1, and a seed from 0.")
    sentences = read_sentences(Path(labelled))
    encoder = str(fetch(encoder).resolve()) if Path(encoder).is_dir() else encoder
    settings = _settings(sentences, Path(labelled), method, encoder, binary)
    sentences, held = (sentences, read_sentences(Path(dev))) if dev else _hold_back(sentences)
    held = _known(held, settings, dev)
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
    except OSError as error:
        raise _unwritable(out, error) from error
    log.info("Training on %d sentences with %d labels.", len(sentences), len(settings.labels))
    classifier = fit(settings, _examples(sentences, settings), epochs=epochs, seed=seed)
    if held:
        tune(classifier, _examples(held, settings))
    try:
        classifier.save(Path(out, FILE))
    except OSError as error:
        raise _unwritable(out, error) from error
    return classifier


def classify(sentences: str | Path, model: str | Path) -> Results[Prediction]:
    """The relation of each sentence in a file, by the classifier that `train` saved in the folder `model`."""
    read = read_sentences(Path(sentences), labelled=False)
    classifier = Classifier.load(Path(model))
    rows = sorted(range(len(read)), key=lambda row: _key(read[row]))  # Rounding depends on what shares a batch.
    probabilities = classifier.probabilities([read[row] for row in rows])[np.argsort(rows)]
    return Results(
        Prediction(one.id, label, round(float(sure), 4), one.text[slice(*one.head)], one.text[slice(*one.tail)])
        for one, label, sure in zip(read, *classifier.decide(probabilities), strict=True)
    )


def _settings(sentences: Sequence[Sentence], path: Path, method: str, encoder: str, binary: bool) -> Settings:
    names = sorted({sentence.relation for sentence in sentences})
    relations, nones = [name for name in names if not is_none(name)], [name for name in names if is_none(name)]
    if len(relations) + bool(nones) < 2:
        raise SeedsetError(
            f"{path} has only the label {names[0]!r}, so there is nothing to tell apart. "
            f"Add sentences of another relation, or of {NO_RELATION!r}."
        )
    if len(relations) > _MOST_LABELS:
        raise SeedsetError(f'{path} has {len(relations)} labels; the limit is {_MOST_LABELS}. Check its "relation".')
    none = nones[0] if nones else NO_RELATION if binary else None
    types = sorted({name for sentence in sentences for name in sentence.types if name})
    return Settings(method, encoder, relations if binary else relations + nones[:1], types, binary, none, threshold=0.4)


def _hold_back(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Chosen by text, so that the pairs of one sentence stay together."""
    if len(sentences) < _FEWEST_TO_HOLD_BACK:
        return sentences, []
    held = [one for one in sentences if xxhash.xxh32_intdigest(one.text.encode()) % 10 == 0]
    texts = {one.text for one in held}
    kept = [one for one in sentences if one.text not in texts]
    return (kept, held) if len(kept) > len(held) else (sentences, [])


def _known(held: list[Sentence], settings: Settings, path: str | Path | None) -> list[Sentence]:
    """The held-back sentences whose label the classifier can give."""
    known = [one for one in held if one.relation in settings.labels or (settings.none and is_none(one.relation))]
    if strange := sorted({one.relation for one in held} - {one.relation for one in known}):
        if not known:
            raise SeedsetError(f"No label of {path}, such as {strange[0]!r}, is trained on. Spell both files' alike.")
        log.warning("Left out %d sentences of %s: nothing trains %s.", len(held) - len(known), path, ", ".join(strange))
    return known


def _examples(sentences: Sequence[Sentence], settings: Settings) -> Examples:
    """In an order of their own, so that the file's does not matter. A binary target holds all labels of its pair."""
    ordered = sorted(sentences, key=_key)
    columns = {label: column for column, label in enumerate(settings.labels)}
    labels = [settings.none if is_none(one.relation) else one.relation for one in ordered]
    keys = [_key(replace(one, relation="")) if settings.binary else row for row, one in enumerate(ordered)]
    holding = defaultdict(list)
    for key, label in zip(keys, labels, strict=True):
        if label in columns:
            holding[key].append(columns[label])
    targets = np.zeros((len(ordered), len(columns)), np.float32)
    for row, key in enumerate(keys):
        targets[row, holding[key]] = 1
    return Examples(ordered, targets)


def _key(sentence: Sentence) -> tuple:
    return sentence.text, sentence.head, sentence.tail, sentence.types, sentence.relation


def _unwritable(out: str | Path, error: OSError) -> SeedsetError:
    return SeedsetError(f"Cannot save a model in {out}: {error.strerror}. Name a folder that you can write to.")
