"""A sentence classifier, and the one file that holds it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from scipy.special import expit, softmax

from seedset.errors import SeedsetError
from seedset.facts.classifiers.labels import NO_RELATION, is_none
from seedset.facts.classifiers.networks import NETWORKS
from seedset.facts.classifiers.windows import Window, buckets, pad
from seedset.models.device import autocast, device
from seedset.models.encoder import load_encoder
from seedset.progress import progress
from seedset.readers.labelled import Sentence

FILE = "classifier.safetensors"
FORMAT = 1


@dataclass
class Settings:
    method: str
    encoder: str
    labels: list[str]  # one for each output
    types: list[str]
    binary: bool = False  # a sigmoid for each relation, in place of a softmax over all labels
    none: str | None = NO_RELATION  # the label that says no relation holds, if the classifier may give it
    temperature: float = 1.0
    threshold: float = 0.0  # the least probability at which a relation is given
    dev_f1: float | None = None


class Classifier:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.encoder = load_encoder(settings.encoder)
        self.network = NETWORKS[settings.method](self.encoder, len(settings.labels), settings.types).to(device())

    def probabilities(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """[sentence, label], for the labels of `settings`."""
        with progress("Classifying", len(sentences)) as advance:
            return self.calibrated(self.logits(self.network.windows(sentences), advance))

    def logits(self, windows: Sequence[Window], advance: Callable[[float], None] = lambda _: None) -> np.ndarray:
        logits = np.zeros((len(windows), len(self.settings.labels)), np.float32)
        self.network.eval()
        with torch.no_grad(), autocast():
            for rows in buckets(windows, 64):
                logits[rows] = self.network(pad([windows[row] for row in rows])).float().cpu().numpy()
                advance(len(rows))
        return logits

    def calibrated(self, logits: np.ndarray) -> np.ndarray:
        scaled = logits / self.settings.temperature
        return expit(scaled) if self.settings.binary else softmax(scaled, axis=1)

    def decide(self, probabilities: np.ndarray) -> tuple[list[str], np.ndarray]:
        """Each sentence's likeliest relation and its probability; below the threshold, no relation and its doubt."""
        labels, none = self.settings.labels, self.settings.none
        relations = np.where([is_none(label) for label in labels], 0, probabilities)
        best, sure = relations.argmax(1), relations.max(1)
        if none is None:
            return [labels[column] for column in best], sure
        given = sure >= self.settings.threshold
        nothing = (1 - relations).prod(1) if self.settings.binary else probabilities[:, labels.index(none)]
        chosen = [labels[column] if keep else none for column, keep in zip(best, given, strict=True)]
        return chosen, np.where(given, sure, nothing)

    def save(self, path: Path) -> None:
        """Replace the file in one step. What the encoder holds and training left alone is not repeated in it."""
        tensors = {name: p.detach().cpu().half() for name, p in self.network.named_parameters() if p.requires_grad}
        header = {"format": FORMAT, "fingerprint": self.encoder.fingerprint, "settings": asdict(self.settings)}
        with TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(save(tensors, {"seedset": json.dumps(header)}))
            draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        """From a folder that `seedset train` wrote, or from the file in it."""
        file = path / FILE if path.is_dir() else path
        if not file.is_file():
            raise SeedsetError(f"There is no classifier at {path}. Make one with `seedset train FILE --out {path}`.")
        try:
            with safe_open(file, "pt") as stored:
                header = json.loads(stored.metadata()["seedset"])
                tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
            if header["format"] != FORMAT:
                raise SeedsetError(
                    f"{file} is in format {header['format']}, and this version of seedset reads format {FORMAT}. "
                    "Use the version that wrote it, or train it again."
                )
            classifier = cls(Settings(**header["settings"]))
            if header["fingerprint"] != classifier.encoder.fingerprint:
                raise SeedsetError(
                    f"The encoder {classifier.encoder.name!r} has changed since {file} was trained on it. "
                    "Restore the encoder, or train the classifier again."
                )
            fixed = {name: p for name, p in classifier.network.named_parameters() if not p.requires_grad}
            classifier.network.load_state_dict(fixed | tensors)
        except (SafetensorError, OSError, LookupError, TypeError, ValueError, RuntimeError) as error:
            raise SeedsetError(
                f"{file} is damaged, or `seedset train` did not write it. Copy it or train it again."
            ) from error
        return classifier
