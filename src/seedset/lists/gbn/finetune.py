"""Multi-view fine-tuning (Algorithm 1): GBTeacher and the decoder take turns to learn from each other's labels."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from seedset.lists.gbn.decoder import Examples, Expansion, GBDecoder
from seedset.lists.gbn.encoder import GBEncoder, Inputs
from seedset.lists.gbn.training import descend, mlp, neighbourhood_loss, seeded
from seedset.progress import progress

_TRAINING_STEPS = 20
_TRUSTED_STEPS = 10  # The teacher learns from this many steps of the decoder.
_NEIGHBOURHOOD, _OUTSIDE, _APART = 0.1, 0.01, 0.1  # The weights of the lesser losses.
_HEAD_RATE, _DECODER_RATE = 1e-2, 1e-4
_SLOWING = 0.7  # Of all learning rates, from one round to the next.


@dataclass(frozen=True)
class Schedule:
    """The epochs of the teacher, and then of the decoder, in each round."""

    teacher: tuple[int, ...] = (12, 5, 5, 5)
    decoder: tuple[int, ...] = (4, 4, 4, 4)
    encoder_rate: float = 3e-4


def finetune(
    encoder: GBEncoder,
    inputs: Inputs,
    examples: Examples,
    steps: int,
    *,
    schedule: Schedule = Schedule(),
    attention: bool = True,
) -> Expansion:
    """Fit the encoder, in place, and a new decoder to the examples. Return their expansion."""
    with seeded(0), progress("Fine-tuning", sum(schedule.teacher)) as advance:
        teacher = GBTeacher(encoder, len(examples.seeds))
        decoder = GBDecoder(encoder.architecture.width, attention=attention)
        weights = examples.seeds.float()
        for number, (teacher_epochs, decoder_epochs) in enumerate(zip(schedule.teacher, schedule.decoder, strict=True)):
            optimizer = teacher.optimizer(schedule.encoder_rate, _SLOWING**number)
            for _ in range(teacher_epochs):
                descend(optimizer, teacher.train().loss(inputs, weights, examples.negatives))
                advance(1)

            embeddings = encoder.embed(inputs)  # Only the teacher trains the encoder, so once a round is enough.
            labels = teacher.head(embeddings).detach().softmax(1)
            optimizer = torch.optim.Adam(decoder.parameters(), _DECODER_RATE * _SLOWING**number)
            for _ in range(decoder_epochs):
                descend(optimizer, _decoder_loss(decoder.train()(embeddings, examples, _TRAINING_STEPS), labels))
            with torch.no_grad():
                weights = _label_weights(decoder.eval()(embeddings, examples, _TRUSTED_STEPS), examples)
        with torch.no_grad():
            return decoder(embeddings, examples, steps)


class GBTeacher(nn.Module):
    """The encoder and a classifier. Its last class is "in no list", so one list alone has something to beat."""

    def __init__(self, encoder: GBEncoder, lists: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = mlp(encoder.architecture.width, encoder.architecture.width, lists + 1)
        nn.init.zeros_(self.head.get_parameter("2.weight"))

    def optimizer(self, encoder_rate: float, pace: float) -> torch.optim.Optimizer:
        rates = (self.encoder, encoder_rate), (self.head, _HEAD_RATE)
        groups = [{"params": part.parameters(), "lr": rate * pace} for part, rate in rates]
        return torch.optim.Adam(groups, weight_decay=1e-3, fused=True)

    def loss(self, inputs: Inputs, weights: Tensor, negatives: Tensor) -> Tensor:
        """`weights` is [list, entity]: how much each label counts.

        The half of the entities that are farthest from every list count, faintly, as in none.
        """
        entities, patterns = self.encoder(inputs)
        log_chances = self.head(entities).log_softmax(1).T  # [list + 1, entity]
        inside = -(weights * log_chances[:-1]).sum()
        refused = -torch.log1p(-0.999 * log_chances[:-1][negatives].exp()).sum()
        with torch.no_grad():
            nearness = (F.normalize(weights @ entities) @ F.normalize(entities).T).amax(0)
            far = (nearness < nearness.median()) & ~weights.any(0)
        outside = -(log_chances[-1] * far).mean()
        neighbourhood = neighbourhood_loss(entities, patterns, inputs.direct)
        labelled = (inside + refused) / (weights.sum() + negatives.sum())
        return labelled + _OUTSIDE * outside + _NEIGHBOURHOOD * neighbourhood


def _label_weights(expansion: Expansion, examples: Examples) -> Tensor:
    """[list, entity]: 1 for a seed. The later the decoder found an entity, the less the teacher trusts it."""
    steps, lists, places = expansion.found.nonzero().T
    weights = examples.seeds.float()
    weights[lists, expansion.entities[steps, lists, places]] = 0.8 * torch.exp(-steps / 10)
    return weights


def _decoder_loss(expansion: Expansion, labels: Tensor) -> Tensor:
    """Agree with the teacher where it is sure, above all in the first steps, and keep the categories apart."""
    confidence, label = labels[expansion.entities].max(-1)
    earliness = torch.exp(-torch.arange(len(label), device=label.device) / 20)[:, None, None]
    weights = confidence * earliness * expansion.found
    agreement = -(weights * expansion.log_chances.gather(-1, label[..., None])[..., 0]).mean()
    states = F.normalize(expansion.states, dim=2)
    return agreement + _APART * (states @ states.mT).triu(1).relu().mean()
