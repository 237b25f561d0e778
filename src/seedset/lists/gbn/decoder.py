"""GBDecoder (section 3.2): a GRU whose state is a category, and which adds ten entities to each at every step."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from seedset.models.device import device

STEP = 10
_EXPLORATION = 0.1  # The temperature at which training samples entities.
_MEMORY = 3.0  # The logit of the share of its state that the GRU keeps at first.
_SHARPNESS = 10.0  # Turns cosines into logits.


@dataclass(frozen=True)
class Examples:
    """What the user gave, as [list, entity] masks."""

    seeds: Tensor
    negatives: Tensor

    @classmethod
    def of(cls, seeds: Sequence[Sequence[int]], negatives: Sequence[Sequence[int]], entities: int) -> "Examples":
        """From each list's entity rows."""
        masks = torch.zeros(2, len(seeds), entities, dtype=torch.bool, device=device())
        for mask, lists in zip(masks, (seeds, negatives), strict=True):
            for number, rows in enumerate(lists):
                mask[number, list(map(int, rows))] = True
        return cls(*masks)


@dataclass(frozen=True)
class Expansion:
    entities: Tensor  # [step, list, STEP]
    found: Tensor  # [step, list, STEP]: False where a list had run out of candidates.
    log_chances: Tensor  # [step, list, STEP, list + 1]: of the entity's being in each list, or in none.
    states: Tensor  # [step, list, width]


class GBDecoder(nn.Module):
    """Without `attention` it takes the plain mean of the last step's entities, as BootstrapNet does."""

    def __init__(self, width: int, *, attention: bool = True) -> None:
        super().__init__()
        self.attention = attention
        self.gru = nn.GRUCell(width, width)  # Eq. 3
        self.outside = nn.Parameter(torch.tensor(0.4))  # The cosine that stands for "in no list".
        with torch.no_grad():  # It starts as a running mean of the members, which is already a fair category vector.
            for weights in self.gru.parameters():
                weights.zero_()
            self.gru.weight_ih[2 * width :] = torch.eye(width) / 2
            self.gru.bias_ih[width : 2 * width] = _MEMORY
        self.to(device())

    def forward(self, embeddings: Tensor, examples: Examples, steps: int) -> Expansion:
        """Expand the seeds. In training the entities are sampled by their cosines; otherwise the best are taken."""
        directions = F.normalize(embeddings)
        barred = examples.negatives | examples.seeds.any(0)
        state = self.gru(F.normalize(examples.seeds.float(), p=1) @ embeddings)  # A zero state attends evenly.
        history = []
        for _ in range(steps):
            entities, found = self._select(directions, state.detach(), barred)
            history.append((entities, found, self._log_chances(directions[entities], state), state))
            barred[:, entities[found]] = True
            state = self.gru(self._summary(embeddings[entities], found, state), state)
        return Expansion(*map(torch.stack, zip(*history, strict=True)))

    def _log_chances(self, directions: Tensor, state: Tensor) -> Tensor:
        """[..., list + 1], from the cosines of eq. 5."""
        cosines = directions @ F.normalize(state).T
        return (_SHARPNESS * torch.cat([cosines, self.outside.expand(*cosines.shape[:-1], 1)], -1)).log_softmax(-1)

    @torch.no_grad()
    def _select(self, directions: Tensor, state: Tensor, barred: Tensor) -> tuple[Tensor, Tensor]:
        """Each entity goes to its best list, and each list takes its best entities."""
        scores = F.normalize(state) @ directions.T  # [list, entity]: eq. 5
        if self.training:  # The top of scores with Gumbel noise is a sample from their softmax.
            scores -= torch.rand_like(scores[0]).log_().neg_().log_() * _EXPLORATION
        scores.masked_fill_(barred, -torch.inf)
        elsewhere = torch.ones_like(barred).scatter_(0, scores.max(0, keepdim=True).indices, False)
        best, entities = scores.masked_fill_(elsewhere, -torch.inf).topk(min(STEP, len(directions)))
        return entities, best > -torch.inf

    def _summary(self, members: Tensor, found: Tensor, state: Tensor) -> Tensor:
        """[list, width]: the last step's entities, weighted by their fit to the category (eq. 4); zeros if none."""
        fit = (members * state[:, None]).sum(2) * (state.shape[1] ** -0.5 if self.attention else 0.0)
        weights = fit.masked_fill(~found, -1e9).softmax(1) * found
        return (weights[..., None] * members).sum(1)
