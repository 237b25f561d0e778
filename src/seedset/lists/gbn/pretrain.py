"""Pre-training of the encoder (section 4.1): self-supervised on every graph, then supervised on the tagged ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
import xxhash
from torch import Tensor, nn
from torch.nn import functional as F

from seedset.errors import SeedsetError, log
from seedset.lists.gbn import checkpoint
from seedset.lists.gbn.corpus import Corpus
from seedset.lists.gbn.encoder import Architecture, GBEncoder, Inputs
from seedset.lists.gbn.features import FeatureSpace
from seedset.lists.gbn.training import descend, mlp, neighbourhood_loss, seeded
from seedset.models.device import autocast, device
from seedset.progress import progress

_MASKED = 0.1  # r
_RATE, _RATE_GOING_ON = 1e-2, 3e-4
_WARM_UP, _SELF_SUPERVISED = 0.1, 0.25  # Shares of the steps.
_SAVE_EVERY = 10
_SAMPLED_NAMES = 2048
_NAMES, _TYPES, _LENT_TYPES, _STRUCTURE_WHEN_TAGGED = 5.0, 4.0, 1.5, 0.2  # The weights of the losses.

_Labels = dict[int, tuple[Tensor, Tensor]]  # For each head, entity rows and their [row, type] shares.


@dataclass(frozen=True)
class Plan:
    """A step reads one graph. With both kinds of task, the first quarter of the steps are self-supervised alone."""

    steps: int = 240
    self_supervised: bool = True
    supervised: bool = True


def pretrain(
    corpora: Sequence[Corpus], space: FeatureSpace, out: Path, start: Architecture | GBEncoder, plan: Plan
) -> None:
    """Train a new encoder of an architecture, or go on with a trained one, and write it to `out`.

    A run that was cut short goes on from where it was last saved, to the same result.
    """
    partial = out.with_name(f"{out.name}.partial")
    run = _Run(corpora, space, start, plan)
    done = run.resume(partial) if partial.exists() else 0
    with progress("Pre-training", plan.steps - done) as advance:
        for step in range(done, plan.steps):
            if step % _SAVE_EVERY == 0:
                run.save(partial, step)
            run.take_step(step)
            advance(1)
    checkpoint.save_encoder(out, run.encoder, space)
    partial.unlink(missing_ok=True)


class _Run(nn.Module):
    """The encoder, the heads that only pre-training needs, and their optimiser."""

    def __init__(
        self, corpora: Sequence[Corpus], space: FeatureSpace, start: Architecture | GBEncoder, plan: Plan
    ) -> None:
        super().__init__()
        fresh = isinstance(start, Architecture)
        architecture = start if isinstance(start, Architecture) else start.architecture
        self.graphs = [Inputs.of(corpus.graph, space, architecture) for corpus in corpora]
        self.tagged = [number for number, corpus in enumerate(corpora) if corpus.types and plan.supervised]
        self.untagged = [number for number in range(len(corpora)) if number not in self.tagged]
        schemes = [corpora[number].types for number in self.tagged]
        self.labels = [_labels(corpus, schemes) for corpus in corpora]
        self.plan, self.rate = plan, _RATE if fresh else _RATE_GOING_ON
        self.key = _key(corpora, space.fingerprint, architecture, fresh, plan)
        width = architecture.width
        with seeded(0):
            self.encoder = start if isinstance(start, GBEncoder) else GBEncoder.untrained(start, self.graphs[0])
            self.link_head = mlp(2 * width, width, 1)
            self.name_head = nn.Linear(width, self.graphs[0].entities.shape[1], device=device())
            self.type_heads = nn.ModuleList(mlp(width, width, len(next(iter(types.values())))) for types in schemes)
        heads = [*self.link_head.parameters(), *self.name_head.parameters(), *self.type_heads.parameters()]
        groups = [{"params": list(part)} for part in (self.encoder.parameters(), heads)]
        self.optimizer = torch.optim.AdamW(groups, fused=True)

    def take_step(self, step: int) -> None:
        """The graphs take turns. In the supervised stage, each turn of the tagged ones ends with one of the others."""
        done = (step + 0.5) / self.plan.steps
        for group, rate in zip(self.optimizer.param_groups, (self.rate, _RATE), strict=True):
            group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        supervised = bool(self.tagged) and (done > _SELF_SUPERVISED or not self.plan.self_supervised)
        number = step % len(self.graphs)
        if supervised:
            mixed = bool(self.untagged) and self.plan.self_supervised
            turn, place = divmod(step, len(self.tagged) + mixed)
            number = self.tagged[place] if place < len(self.tagged) else self.untagged[turn % len(self.untagged)]
        with seeded(step):
            descend(self.optimizer, self._loss(number, supervised))

    def _loss(self, number: int, supervised: bool) -> Tensor:
        """Every task learns from one pass over the graph, with a tenth of its links and of its names hidden."""
        graph = self.graphs[number]
        masked = torch.randperm(len(graph.direct), device=device()) < _MASKED * len(graph.direct)
        named = torch.rand(len(graph.entities), 1, device=device()) > _MASKED
        entities, patterns = self.encoder(replace(graph.without(masked), entities=graph.entities * named))
        losses = []
        if self.plan.self_supervised:
            links = graph.direct[masked]
            structure = neighbourhood_loss(entities, patterns, links) + self._link_loss(entities, patterns, links)
            losses.append(structure * (_STRUCTURE_WHEN_TAGGED if supervised and number in self.tagged else 1))
            losses.append(_NAMES * self._name_loss(entities, graph.entities))
        if supervised:
            weight = _TYPES if number in self.tagged else _LENT_TYPES
            losses.append(weight * self._type_loss(entities, self.labels[number]))
        return torch.stack(losses).sum()

    def _link_loss(self, entities: Tensor, patterns: Tensor, masked: Tensor) -> Tensor:
        """Masked link prediction (eq. 7), with one false link for each masked one."""
        others = torch.randint_like(masked[:, 1], len(patterns))
        entity = entities.index_select(0, masked[:, 0])
        with autocast():
            true, false = (
                self.link_head(torch.cat([entity, patterns.index_select(0, ends)], 1)).float()
                for ends in (masked[:, 1], others)
            )
        return -(F.logsigmoid(true) + F.logsigmoid(-false)).mean() / 2

    def _name_loss(self, entities: Tensor, features: Tensor) -> Tensor:
        """Recover the entities' features, or their embeddings would keep little but the few types taught."""
        rows = torch.randint(len(entities), (min(len(entities), _SAMPLED_NAMES),), device=device())
        with autocast():
            return F.mse_loss(self.name_head(entities.index_select(0, rows)), features[rows])

    def _type_loss(self, entities: Tensor, labels: _Labels) -> Tensor:
        """Node label prediction (eq. 8), with a head for each tagged corpus."""
        loss = entities.new_zeros(())
        for head, (rows, types) in labels.items():
            with autocast():
                logits = self.type_heads[head](entities.index_select(0, rows))
            loss = loss + F.binary_cross_entropy_with_logits(logits.float(), types, reduction="sum") / len(rows)
        return loss

    def save(self, path: Path, done: int) -> None:
        moments = self.optimizer.state_dict()["state"]
        tensors = {f"adam.{at}.{name}": tensor for at, state in moments.items() for name, tensor in state.items()}
        checkpoint.write(path, self.state_dict() | tensors, {"key": self.key, "done": done})

    def resume(self, path: Path) -> int:
        """Take up the saved state, and return its number of steps."""
        tensors, header = checkpoint.read(path)
        if header.get("key") != self.key:
            raise SeedsetError(
                f"{path} is an unfinished run on other data or settings. Repeat that command, or delete the file."
            )
        state = self.optimizer.state_dict()
        for key in [key for key in tensors if key.startswith("adam.")]:
            _, at, name = key.split(".")
            state["state"].setdefault(int(at), {})[name] = tensors.pop(key)
        self.load_state_dict(tensors)
        self.optimizer.load_state_dict(state)
        log.info("Resuming after step %d of %d.", header["done"], self.plan.steps)
        return header["done"]


def _labels(corpus: Corpus, schemes: Sequence[Mapping[str, np.ndarray]]) -> _Labels:
    """A tagged corpus has its own types. Any other borrows those of the names that it shares with the tagged ones."""
    labels = {}
    for head, types in enumerate(schemes):
        rows = [row for row, name in enumerate(corpus.graph.entities) if name in types]
        if rows and (corpus.types is types or not corpus.types):
            shares = np.stack([types[corpus.graph.entities[row]] for row in rows])
            labels[head] = torch.tensor(rows, device=device()), torch.as_tensor(shares, device=device())
    return labels


def _key(corpora: Sequence[Corpus], *settings: object) -> str:
    """Names a run, so that only the same one is resumed."""
    digest = xxhash.xxh3_64(repr(settings).encode())
    for corpus in corpora:
        digest.update(repr((corpus.graph.entities, corpus.graph.patterns)).encode())
        for array in *corpus.graph.links.nonzero(), *corpus.types.values():
            digest.update(array.tobytes())
    return digest.hexdigest()
