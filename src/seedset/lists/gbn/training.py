"""What pre-training and fine-tuning share."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from seedset.models.device import autocast, device

_SAMPLED_LINKS = 1024
_TEMPERATURE = 0.15


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Draw repeatable random numbers, and leave the caller's generator as it was."""
    with torch.random.fork_rng([device()] if device().type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs)).to(device())


def descend(optimizer: torch.optim.Optimizer, loss: Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


def neighbourhood_loss(entities: Tensor, patterns: Tensor, links: Tensor) -> Tensor:
    """Eq. 6 as a log loss over a sample of links: each end must be nearer to the other than to far nodes.

    The ends of the sample's other links stand for the far nodes.
    """
    ends = links[torch.randperm(len(links), device=links.device)[:_SAMPLED_LINKS]]
    entity = F.normalize(entities.index_select(0, ends[:, 0]))
    pattern = F.normalize(patterns.index_select(0, ends[:, 1]))
    with autocast():
        logits = (entity / _TEMPERATURE) @ pattern.T
    logits = logits.float()
    return -(logits.log_softmax(0).diagonal() + logits.log_softmax(1).diagonal()).mean() / 2
