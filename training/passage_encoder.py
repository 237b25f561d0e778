"""Train the passage encoder that `ask`, `learn` and `extract` share.

python training/passage_encoder.py --data DIR
"""

import argparse
import copy
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from corpora import Example, Name, read_corpora
from passage_loss import Item, Loss
from referents import read_gum, with_plain_referents
from torch import Tensor

from seedset.facts.encoder.network import Network
from seedset.facts.encoder.pieces import MAX_PIECES
from seedset.models.device import device
from seedset.models.hub import WEIGHTS

PASSES = {"redocred": 11, "knowledgenet": 3.5, "swapped": 2, "fewrel": 1.3, "gum": 3, "wikigold": 1.5, "sentences": 1.5}
#: Relations that the encoder is never taught, so that `learn` can be measured on them.
UNSEEN = {
    *("manufacturer", "original network", "screenwriter", "head of government", "crosses", "constellation"),
    *("heritage designation", "place served by transport hub", "licensed to broadcast to", "mountain range"),
}
BATCH_PIECES = 480
BATCHES_A_STEP = 2
RENAMED = 0.15  # the share of people's name pieces that are swapped for others, so that no fact is learned by heart


def load_items(data: Path) -> list[Item]:
    corpora = read_corpora(data) | {"gum": list(read_gum(data))}
    corpora["redocred"] = [with_plain_referents(example) for example in corpora["redocred"]]
    corpora["sentences"] = [sentence for example in corpora["redocred"] for sentence in _sentences(example)]
    items = [Item.of(source, _without(example, UNSEEN)) for source in PASSES for example in corpora[source]]
    return [
        item for item in items if len(item.pieces.ids) <= MAX_PIECES and (item.source != "fewrel" or item.example.facts)
    ]


def _sentences(document: Example) -> Iterator[Example]:
    """Each short sentence alone with its names, since users' texts may be that short."""
    for start, end in document.sentences:
        if end - start < 130:
            names = [Name(n.start - start, n.end - start, n.type) for n in document.names if start <= n.start < end]
            text = document.text[start:end]
            yield Example(text, [(0, len(text))], names, all_names=True, held_back=document.held_back)


def _without(example: Example, relations: set[str]) -> Example:
    return replace(example, facts={fact for fact in example.facts if fact[2] not in relations})


def plan(items: list[Item], scale: float, rng: random.Random) -> list[list[Item]]:
    """Every batch of the run, each of one length and corpus, with each corpus's passes spread evenly."""
    timed = []
    for source, passes in PASSES.items():
        pool, batches, left = [item for item in items if item.source == source], [], passes * scale
        while left > 0:
            chosen = rng.sample(pool, round(len(pool) * min(left, 1)))
            one_pass: list[list[Item]] = [[]]
            for item in sorted(chosen, key=lambda item: len(item.pieces.ids) * rng.uniform(1, 1.05)):
                if (len(one_pass[-1]) + 0.5) * len(item.pieces.ids) > BATCH_PIECES:
                    one_pass.append([])
                one_pass[-1].append(item)
            batches += rng.sample(one_pass, len(one_pass))
            left -= 1
        timed += [((at + rng.random()) / len(batches), batch) for at, batch in enumerate(batches) if batch]
    return [batch for _, batch in sorted(timed, key=lambda entry: entry[0])]


def name_pieces(item: Item) -> list[int]:
    """The pieces that start the capitalised words of people's names."""
    pieces = item.pieces
    spans = [span for span, name in item.names.items() if name.type == "per"]
    places = [at for span in spans for at in range(span.first, span.last + 1) if pieces.shapes[at] // 2 == 2]
    return sorted({int(pieces.ids[at]) for at in places if pieces.opens_word[at]})


def batch_losses(
    network: Network, loss: Loss, batch: list[Item], ids: list[np.ndarray], joined: int = 1
) -> dict[str, Tensor]:
    """BERT reads `joined` items as one text, so that what sentences teach it holds in documents too."""

    def rows(each: list[np.ndarray]) -> Tensor:
        groups = [each[at : at + joined] for at in range(0, len(each), joined)]
        texts = [np.concatenate([group[0][:1], *(one[1:-1] for one in group), group[0][-1:]]) for group in groups]
        longest = max(map(len, texts))
        # One of few lengths, because a CPU compiles its bfloat16 kernels for each shape.
        length = longest + -longest % (4 if longest < 64 else 16)
        return torch.as_tensor(np.stack([np.pad(text, (0, length - len(text))) for text in texts]), device=device())

    hidden, tags = network(rows(ids), rows([item.pieces.shapes for item in batch]), rows(ids) > 0)
    totals: dict[str, Tensor] = {}
    for number, item in enumerate(batch):
        start = sum(len(earlier) - 2 for earlier in ids[number - number % joined : number])
        place = number // joined, slice(start, start + len(item.pieces.ids))
        for name, value in loss(network, item, hidden[place], tags[place]).items():
            totals[name] = totals.get(name, 0) + value
    return totals


def train(network: Network, loss: Loss, items: list[Item], scale: float, rate: float) -> Iterator[None]:
    """Yields after each tenth of the steps."""
    rng = random.Random(0)
    batches = plan(items, scale, rng)
    steps = len(batches) // BATCHES_A_STEP
    names = [piece for item in items for piece in name_pieces(item)]
    layers = network.tuned
    groups = [
        {"params": layer.parameters(), "lr": rate * 0.92 ** (len(layers) - 1 - n)} for n, layer in enumerate(layers)
    ]
    groups.append(
        {
            "params": [p for name, p in network.named_parameters() if not name.startswith(("bert.", "tuned."))],
            "lr": 1e-3,
        }
    )
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.06 * steps), 1, (steps - step) / (0.8 * steps))
    )
    # A copy with BERT in the fast number format takes the passes, and the optimiser keeps full precision.
    working = copy.deepcopy(network).quicken().train()
    twins = [pair for pair in zip(network.parameters(), working.parameters(), strict=True) if pair[0].requires_grad]
    for kept, _ in twins:
        kept.grad = torch.zeros_like(kept)
    recent: Counter[str] = Counter()
    for step in range(steps):
        for batch in batches[step * BATCHES_A_STEP : (step + 1) * BATCHES_A_STEP]:
            ids = [item.pieces.ids.copy() for item in batch]
            for item, row in zip(batch, ids, strict=True):
                for piece in name_pieces(item):
                    if rng.random() < RENAMED:
                        row[(item.pieces.ids == piece) & (item.pieces.shapes // 2 == 2)] = rng.choice(names)
            joinable = [count for count in (3, 4, 5) if len(batch) % count == 0 and len(ids[0]) < 80]
            losses = batch_losses(working, loss, batch, ids, rng.choice([1, *joinable, *joinable]))
            (sum(losses.values()) / BATCH_PIECES).backward()
            recent.update({name: value.item() for name, value in losses.items()})
        for kept, twin in twins:
            kept.grad.zero_() if twin.grad is None else kept.grad.copy_(twin.grad)
        working.zero_grad()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        for kept, twin in twins:
            twin.data.copy_(kept.data)
        schedule.step()
        if step % 50 == 49:
            means = {name: round(value / 50, 1) for name, value in sorted(recent.items())}
            print(f"step {step + 1} of {steps}, {time.process_time():.0f} s of CPU: {means}", flush=True)
            recent.clear()
        if 10 * (step + 1) // steps > 10 * step // steps:
            yield


def held_back_losses(network: Network, loss: Loss, items: list[Item]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    network.quicken().eval()
    with torch.no_grad():
        for item in items:
            for name, value in batch_losses(network, loss, [item], [item.pieces.ids]).items():
                totals[f"{item.source} {name}"] += value.item()
    return {name: round(value) for name, value in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS / "passages.safetensors")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the passes over every corpus")
    parser.add_argument("--rate", type=float, default=2.5e-4, help="the top layer's learning rate")
    parser.add_argument("--start", type=Path, help="weights to go on from, such as those of an interrupted run")
    args = parser.parse_args()

    torch.manual_seed(0)
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)
    items = load_items(args.data)
    relations = sorted({relation for item in items for *_, relation in item.example.facts})
    network = (Network.load(args.start) if args.start else Network(len(relations))).to(device())
    loss = Loss(relations)
    for _ in train(network, loss, [item for item in items if not item.example.held_back], args.scale, args.rate):
        network.save(args.out, {"relations": json.dumps(relations)})
    print("held-back losses:", held_back_losses(network, loss, [item for item in items if item.example.held_back]))


if __name__ == "__main__":
    main()
