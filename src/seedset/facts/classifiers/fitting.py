"""Training a classifier, and calibrating it on held-back sentences."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

from seedset.errors import log
from seedset.facts.classifiers.labels import macro_f1
from seedset.facts.classifiers.model import Classifier, Settings
from seedset.facts.classifiers.networks import Network
from seedset.facts.classifiers.windows import buckets, pad
from seedset.models.device import autocast, device
from seedset.progress import progress
from seedset.readers.labelled import Sentence

_WARM_UP = 0.08
_FEWEST_TO_TUNE = 50


@dataclass(frozen=True)
class Examples:
    sentences: Sequence[Sentence]
    targets: np.ndarray  # [sentence, label]: 1 or 0; for a binary classifier also NaN, where it is not known


def fit(settings: Settings, train: Examples, *, epochs: int | None = None, seed: int = 0) -> Classifier:
    """AdamW, with a rate that warms up and then falls linearly to zero."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        classifier = Classifier(settings)
        network, recipe = classifier.network, classifier.network.recipe
        windows, targets = network.windows(train.sentences), torch.from_numpy(train.targets).to(device())
        steps = math.ceil(len(windows) / recipe.batch)
        epochs = epochs or max(recipe.epochs, math.ceil(recipe.fewest_steps / steps))
        if settings.binary:  # Starting from each relation's frequency spares the steps that would learn it.
            network.get_parameter("out.bias").data = targets.nanmean(0).nan_to_num().logit(1e-4)
        optimizer, total = _optimizer(network), epochs * steps
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (_WARM_UP * total), (1 - step / total) / (1 - _WARM_UP), 1)
        )
        rng = np.random.default_rng(seed)
        network.train()
        # On a CPU, the fused attention's backward pass over short sentences is slower than the plain one's.
        attention = sdpa_kernel(SDPBackend.MATH) if device().type == "cpu" else nullcontext()
        with attention, progress("Training", total) as advance:
            for _ in range(epochs):
                for rows in buckets(windows, recipe.batch, rng):
                    with autocast():
                        logits = network(pad([windows[row] for row in rows]))
                    _loss(logits.float(), targets[rows], settings.binary).backward()
                    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
                    optimizer.step()
                    optimizer.zero_grad()
                    schedule.step()
                    advance(1)
    return classifier


def calibrate(classifier: Classifier, dev: Examples) -> np.ndarray:
    """Set the temperature that fits these sentences best (Guo et al. 2017), and return their probabilities."""
    logits = classifier.logits(classifier.network.windows(dev.sentences))
    if len(logits) >= _FEWEST_TO_TUNE:
        raw, targets, binary = torch.from_numpy(logits), torch.from_numpy(dev.targets), classifier.settings.binary
        best = minimize_scalar(lambda t: _loss(raw / t, targets, binary).item(), bounds=(0.7, 4), method="bounded")
        classifier.settings.temperature = round(float(best.x), 2)
    return classifier.calibrated(logits)


def tune(classifier: Classifier, dev: Examples) -> None:
    """Calibrate, and measure the macro F1 on these sentences.

    A relation is worth giving when its probability is over half the F1 that can be reached (Lipton et al. 2014).
    That sets the threshold with less noise than a search does.
    """
    settings, probabilities = classifier.settings, calibrate(classifier, dev)
    truths = [sentence.relation for sentence in dev.sentences]
    if len(truths) >= _FEWEST_TO_TUNE:
        settings.threshold = round(max(macro_f1(truths, classifier.decide(probabilities)[0]) / 2, 0.1), 3)
    settings.dev_f1 = round(macro_f1(truths, classifier.decide(probabilities)[0]), 4)
    log.info("Macro F1 on %d held-back sentences: %.3f", len(truths), settings.dev_f1)


def _loss(logits: Tensor, targets: Tensor, binary: bool) -> Tensor:
    if not binary:
        return F.cross_entropy(logits, targets)
    known = (~targets.isnan()).float()
    return F.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), known, reduction="sum") / len(logits)


def _optimizer(network: Network) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    seen = set()
    for part, multiple in [*network.rates(), (network, 1)]:
        for parameter in part.parameters():
            if parameter.requires_grad and parameter not in seen:
                seen.add(parameter)
                decay = network.recipe.decay if parameter.ndim > 1 else 0
                groups.setdefault((network.recipe.rate * multiple, decay), []).append(parameter)
    options = [{"params": params, "lr": rate, "weight_decay": decay} for (rate, decay), params in groups.items()]
    return torch.optim.AdamW(options, betas=(0.9, 0.98), fused=True)
