"""Train the networks for kinds of term: python training/kinds.py --workspace FILE

The workspace holds unlabelled Wikipedia. A name learns to match the windows of words that it occurs in and the names
that it is listed with, against others from the same article, so that knowing the topic does not help.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional as F

from seedset import Workspace
from seedset.lists import kinds
from seedset.lists.index import UNKNOWN, WINDOW
from seedset.lists.indexing import load_index
from seedset.lists.views import series_of
from seedset.models.device import autocast
from seedset.models.encoder import load_encoder
from seedset.models.hub import WEIGHTS
from seedset.text.terms import NAME, PHRASE

TERMS, STEPS, BATCH, RUN = 90_000, 2500, 512, 32
HIDDEN, WIDTH, WORD = 512, 128, 96
TEMPERATURE = 0.1


def listed_terms(index):
    """The terms most often seen whole in a coordination, with a preference for names."""
    listed = np.bincount(index.series[0], minlength=len(index.names))
    named = index.mean(index.kind & NAME > 0) > 0.6
    fit = (named | (index.mean(index.kind & PHRASE > 0) > 0.4)) & (listed > 0)
    worth = fit * (np.log1p(listed) + 0.5 * np.log(index.source_counts.astype(float)) + 0.8 * named)
    return index.take(np.sort(np.argsort(-worth, kind="stable")[:TERMS]))


class Kinds(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.name_in, self.name_out = nn.Linear(width, HIDDEN), nn.Linear(HIDDEN, WIDTH)
        self.spelling = nn.Embedding(
            kinds.SPELLING_BUCKETS, HIDDEN, _weight=torch.zeros(kinds.SPELLING_BUCKETS, HIDDEN)
        )
        self.word = nn.Linear(width, WORD)
        self.window_in, self.window_out = nn.Linear(2 * WINDOW * WORD, HIDDEN), nn.Linear(HIDDEN, WIDTH)
        for layer in (self.name_in, self.word):  # Their inputs have length 1.
            nn.init.normal_(layer.weight, std=0.3)

    def name(self, vectors, buckets):
        hidden = self.name_in(vectors) + F.embedding_bag(buckets, self.spelling.weight, mode="sum")
        return F.normalize(self.name_out(F.dropout(hidden.relu(), 0.2)).float())

    def window(self, words):
        return F.normalize(self.window_out(self.window_in(self.word(words).flatten(1)).relu()).float())


def matching_loss(ours, theirs):
    scores, right = ours @ theirs.T / TEMPERATURE, torch.arange(len(ours))
    return F.cross_entropy(scores, right) + F.cross_entropy(scores.T, right)


def train(terms, vectors, encoder):
    random = np.random.default_rng(0)
    series = series_of(terms)
    fellows = (series @ series.T).tocoo()
    names = np.array(terms.names, object)
    apart = [a not in b and b not in a for a, b in zip(names[fellows.row], names[fellows.col], strict=True)]
    fellows.data *= apart
    fellows = fellows.tocsr()
    fellows.eliminate_zeros()
    vectors = torch.tensor(vectors, dtype=torch.float32)
    words = torch.tensor(kinds.word_vectors(terms.words, encoder))
    spellings = kinds.spelling_features(terms.names)
    buckets = torch.tensor(np.repeat(spellings.indices, spellings.data.astype(int)).reshape(len(names), -1))

    model = Kinds(vectors.shape[1])
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=STEPS, pct_start=0.05)
    batches = []
    for step in range(STEPS):
        if not batches:  # A few mentions of each term, in runs from one article.
            drawn = np.flatnonzero(random.random(len(terms.term)) < terms.sample_sizes[terms.term] ** -0.7)
            drawn = drawn[np.lexsort((random.random(len(drawn)), terms.source[drawn]))]
            runs = random.permutation(drawn[: len(drawn) // BATCH * BATCH].reshape(-1, RUN))
            batches = list(runs.reshape(-1, BATCH))
        mentions = batches.pop()
        rows = terms.term[mentions]
        # A graph's patterns are shorter than a window, and often have one side only.
        reach = np.where(random.random((BATCH, 1)) < 0.7, WINDOW, random.integers(0, WINDOW + 1, (BATCH, 2)))
        seen = np.c_[np.arange(WINDOW)[::-1] < reach[:, :1], np.arange(WINDOW) < reach[:, 1:]]
        sizes = np.diff(fellows.indptr)[rows]
        listed = fellows.indices[(fellows.indptr[rows] + random.random(BATCH) * sizes).astype(int)[sizes > 0]]
        with autocast():
            named = model.name(vectors[rows], buckets[rows])
            placed = model.window(words[np.where(seen, terms.window[mentions], UNKNOWN).astype(int)])
            others = model.name(vectors[listed], buckets[listed])
        losses = matching_loss(named, placed), matching_loss(named[sizes > 0], others)
        (losses[0] + 0.5 * losses[1]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 500 == 499:
            print(f"step {step + 1}: windows {losses[0].item():.2f}, lists {losses[1].item():.2f}", flush=True)
    return model


def save(model, encoder, path):
    save_file(
        {name: tensor.half() for name, tensor in model.state_dict().items()}, path, {"encoder": encoder.fingerprint}
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS / "kinds.safetensors")
    args = parser.parse_args()
    torch.manual_seed(0)
    encoder = load_encoder()
    with Workspace(args.workspace) as ws:
        terms = listed_terms(load_index(ws.db))
    save(train(terms, encoder.encode(terms.names), encoder), encoder, args.out)


if __name__ == "__main__":
    main()
