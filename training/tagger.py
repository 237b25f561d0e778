"""Train the term tagger: python training/tagger.py --data DIR --wikipedia DIR

A MiniLM teacher learns parts of speech from GUM, and names from Re-DocRED, WikiGold and FewRel's arguments. It then
labels Wikipedia, and the convolutional student that ships learns from those labels.
"""

import argparse
import json
import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn
from torch.nn import functional as F

from seedset.models.device import autocast, device, fast_dtype
from seedset.models.encoder import load_encoder
from seedset.models.hub import WEIGHTS
from seedset.models.transformer import Bert
from seedset.readers.files import read_jsonl, read_text
from seedset.text import tagger
from seedset.text.tagger import BEGIN, HEADS, INSIDE, OUTSIDE
from seedset.text.tokens import split_words, tokenize

UNKNOWN = -100
PARTS = {"NN": tagger.NOUN, "NNS": tagger.NOUN, "NNP": tagger.PROPER, "NNPS": tagger.PROPER, "FW": tagger.NOUN}
PARTS |= {"JJ": tagger.ADJECTIVE, "VBN": tagger.PARTICIPLE, "VBG": tagger.GERUND, "CD": tagger.NUMBER}
TYPES = {"PER": 0, "ORG": 1, "LOC": 2, "MISC": 3}
WIDTH, LAYERS, WIKIPEDIA_CHARACTERS = 64, 4, 9_000_000


def retokenized(words, labels):
    """A data set's words, cut as seedset cuts them, with [word, head] labels."""
    rows = [
        (part, (pos, INSIDE if place == BEGIN and at else place, kind))
        for word, (pos, place, kind) in zip(words, labels, strict=True)
        for at, part in enumerate([word] if word.endswith(".") else split_words(word))
    ]
    return [word for word, _ in rows], np.array([label for _, label in rows])


def named(words, spans, elsewhere=OUTSIDE):
    labels = [[UNKNOWN, elsewhere, UNKNOWN] for _ in words]
    for start, end, kind in spans:
        labels[start:end] = [[UNKNOWN, INSIDE if at else BEGIN, kind] for at in range(end - start)]
        if end < len(words) and labels[end][1] == UNKNOWN and not words[end][0].isupper():
            labels[end][1] = OUTSIDE
    return retokenized(words, labels)


def labelled_sentences(data):
    for block in read_text(data / "gum.conllu.xz").split("\n\n"):
        if rows := [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]:
            yield retokenized([r[1] for r in rows], [(PARTS.get(r[4], tagger.OTHER), UNKNOWN, UNKNOWN) for r in rows])
    for block in read_text(data / "wikigold.conll.xz").split("\n\n"):
        if (rows := [line.split() for line in block.split("\n") if line]) and "DOCSTART" not in block:
            tags = [row[1][2:] for row in rows]
            cuts = [0, *(at for at in range(1, len(tags)) if tags[at] != tags[at - 1]), len(tags)]
            yield named([row[0] for row in rows], [(a, b, TYPES[tags[a]]) for a, b in pairwise(cuts) if tags[a]])
    for _, doc in read_jsonl(data / "redocred-dev.jsonl.xz"):
        mentions = [mention for entity in doc["vertexSet"] for mention in entity if mention["type"] in TYPES]
        mentions.sort(key=lambda mention: mention["pos"][1] - mention["pos"][0])
        for number, words in enumerate(doc["sents"]):
            yield named(words, [(*m["pos"], TYPES[m["type"]]) for m in mentions if m["sent_id"] == number])
    for _, row in read_jsonl(data / "fewrel.jsonl.xz"):  # Only for its long names, which the other sets have few of.
        words = row["text"].split()
        spans = [tuple(len(row["text"][:at].split()) for at in row[side]["pos"]) for side in "ht"]
        spans = [(a, b, UNKNOWN) for a, b in spans if b > a and not words[a].islower() and words[a] != "The"]
        if any(b - a > 2 and not all(word.istitle() for word in words[a:b]) for a, b, _ in spans):
            yield named(words, spans, elsewhere=UNKNOWN)


class Teacher(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = load_encoder()
        self.bert = Bert(self.encoder.folder)
        self.case = nn.Embedding(8, self.bert.width)  # MiniLM is uncased.
        nn.init.normal_(self.case.weight, std=0.02)
        self.output = nn.Linear(self.bert.width, sum(HEADS))

    def batches(self, sentences, pieces):
        """(sentence numbers, [batch, piece, (id, case, word or -1)]), each of about `pieces` pieces."""
        rows = []
        encodings = self.encoder.tokenizer.encode_batch(sentences, is_pretokenized=True)
        for words, encoding in zip(sentences, encodings, strict=True):
            row = []
            for piece, (before, at) in zip(encoding.ids, pairwise([None, *encoding.word_ids]), strict=True):
                word = "" if at is None else words[at]
                case = word[:1].isupper() + 2 * (word[1:] != word[1:].lower()) + 4 * (at == before)
                row.append((piece, case, -1 if at in (None, before) else at))
            rows.append(torch.tensor(row))
        order = sorted(range(len(rows)), key=lambda number: -len(rows[number]))
        at = 0
        while at < len(order):
            numbers = order[at : at + pieces // len(rows[order[at]])]
            at += len(numbers)
            yield numbers, nn.utils.rnn.pad_sequence([rows[n] for n in numbers], True, -1).to(device())

    def forward(self, batch):
        ids, case = batch[..., 0], batch[..., 1]
        return self.output(self.bert(ids.clamp(min=0), ids >= 0, self.case(case.clamp(min=0))))


def fit(model, groups, batches, loss_of, epochs):
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    rates = [group["lr"] for group in groups]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rates, total_steps=epochs * len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for epoch in range(epochs):
        total = 0.0
        for batch in random.sample(batches, len(batches)):
            loss = loss_of(batch)
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            total += loss.item() / len(batches)
        print(f"{type(model).__name__} epoch {epoch + 1}: loss {total:.4f}", flush=True)
    return model.eval()


def train_teacher(sentences):
    teacher = Teacher().to(device())

    def loss_of(item):
        numbers, batch = item
        words = batch[..., 2].cpu().numpy()
        labels = np.concatenate([sentences[n][1][row[row >= 0]] for n, row in zip(numbers, words, strict=True)])
        with autocast():
            heads = teacher(batch)[batch[..., 2] >= 0].float().split(HEADS, 1)
        gold = torch.tensor(labels.T, device=device())
        return sum(F.cross_entropy(*pair, reduction="sum") for pair in zip(heads, gold, strict=True)) / len(labels)

    fresh = [*teacher.case.parameters(), *teacher.output.parameters()]
    groups = [{"params": teacher.bert.parameters(), "lr": 2e-4}, {"params": fresh, "lr": 3e-3}]
    return fit(teacher, groups, list(teacher.batches([words for words, _ in sentences], 1024)), loss_of, 3)


@torch.inference_mode()
def label(teacher, tokens):
    """[token, tag]: the teacher's probabilities, and zeros where it gives none."""
    gaps = np.flatnonzero(tokens.form == 0)
    spans = [(a + 1, b) for a, b in pairwise(gaps) if b > a + 1]
    sentences = [[tokens.forms[form].strip() for form in tokens.form[a:b]] for a, b in spans]
    soft = torch.zeros(len(tokens.form), sum(HEADS))
    teacher.to(fast_dtype())
    for numbers, batch in teacher.batches(sentences, 2048):
        heads = [head.softmax(-1) for head in teacher(batch).float().cpu().split(HEADS, -1)]
        heads[2] = heads[2] * (1 - heads[1][..., OUTSIDE, None])  # Only names have a type.
        words = batch[..., 2].cpu()
        places = words + torch.tensor([spans[number][0] for number in numbers])[:, None]
        soft[places[words >= 0]] = torch.cat(heads, -1)[words >= 0]
    return soft


class Student(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.embedding = nn.EmbeddingBag(features + 1, WIDTH, mode="sum", padding_idx=0)
        self.embedding.weight.data *= 0.1
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in range(LAYERS))
        self.output = nn.Linear(WIDTH, sum(HEADS))

    def forward(self, rows, real):
        x = self.embedding(rows)
        for layer in self.layers:
            x = x * real
            x = x + layer(torch.cat([x.roll(1, 0), x, x.roll(-1, 0)], 1)).relu()
        return self.output(x)


def train_student(tokens, soft):
    counts = Counter()
    for form, count in zip(tokens.forms, np.bincount(tokens.form, minlength=len(tokens.forms)), strict=True):
        counts.update(dict.fromkeys(tagger.features(form), count))
    features = sorted(feature for feature, count in counts.items() if count >= (4 if feature[0] == "w" else 12))
    row_of = {feature: row for row, feature in enumerate(features, 1)}
    rows = torch.tensor([[row_of.get(feature, 0) for feature in tagger.features(form)] for form in tokens.forms])
    forget = torch.tensor([2 / (2 + counts[tagger.features(form)[0]]) + 0.02 for form in tokens.forms])
    student, form = Student(len(features)), torch.tensor(tokens.form)

    def loss_of(places):
        places = (places[:, None] + torch.arange(256)).flatten()
        inputs = rows[form[places]]
        inputs[torch.rand(len(places)) < forget[form[places]], 0] = 0  # Users' texts are full of unknown words.
        heads = student(inputs, form[places, None] > 0).split(HEADS, 1)
        return -(torch.cat([head.log_softmax(1) for head in heads], 1) * soft[places]).sum(1).mean()

    batches = list((torch.randperm(len(form) // 256) * 256).split(16))
    return features, fit(student, [{"params": student.parameters(), "lr": 8e-3}], batches, loss_of, 8)


def save(features, student, path):
    def whole(tensor, scale, dtype=np.int16):
        return np.ascontiguousarray(
            (tensor.detach() * scale).round().numpy().clip(-np.iinfo(dtype).max, np.iinfo(dtype).max), dtype
        )

    arrays = {
        "embedding": whole(student.embedding.weight, tagger.ACTIVATION_SCALE, np.int8),
        "kernels": whole(torch.stack([layer.weight.T for layer in student.layers]), tagger.WEIGHT_SCALE),
        "biases": whole(torch.stack([layer.bias for layer in student.layers]), tagger.ACTIVATION_SCALE),
        "output": whole(student.output.weight.T, tagger.WEIGHT_SCALE),
        "output_bias": whole(student.output.bias, tagger.ACTIVATION_SCALE),
    }
    save_file(arrays, path, {"features": json.dumps(features, separators=(",", ":"), ensure_ascii=False)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of training sets")
    parser.add_argument("--wikipedia", type=Path, required=True, help="a folder of JSON Lines articles")
    parser.add_argument("--out", type=Path, default=WEIGHTS / "tagger.safetensors")
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    teacher = train_teacher([sentence for sentence in labelled_sentences(args.data) if sentence[0]])
    articles = [doc["text"] for path in sorted(args.wikipedia.iterdir()) for _, doc in read_jsonl(path)]
    paragraphs = [paragraph for text in articles for paragraph in text.split("\n\n")]
    random.shuffle(paragraphs)
    tokens = tokenize(paragraphs[: np.cumsum([len(text) for text in paragraphs]).searchsorted(WIKIPEDIA_CHARACTERS)])
    save(*train_student(tokens, label(teacher, tokens)), args.out)


if __name__ == "__main__":
    main()
