"""Whether a passage says what a user's sentence says of a pair. It is costly, so it sees only a shortlist, once."""

import re
import struct
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import xxhash

from seedset.errors import SeedsetError
from seedset.facts.records import Mention, Passage
from seedset.models.hub import fetch
from seedset.progress import progress
from seedset.results import one_line
from seedset.store import cache as stored
from seedset.store.database import Database

MODEL = "cross-encoder/nli-deberta-v3-xsmall"

_PLACEHOLDER = re.compile(r"\{\s*(subject|object)\s*\}", re.IGNORECASE)
_MAX_PIECES = 256


def checked_sentence(says: str) -> str:
    says = _PLACEHOLDER.sub(lambda match: f"{{{match[1].lower()}}}", one_line(says))
    if missing := [role for role in ("{subject}", "{object}") if role not in says]:
        raise SeedsetError(
            f'The sentence {says!r} has no {" or ".join(missing)}. Write it like "{{subject}} acquired {{object}}."'
        )
    return says


def wording(says: str) -> str:
    """The sentence without its placeholders."""
    return _PLACEHOLDER.sub(" ", says)


def entailment(db: Database, says: str, pairs: Sequence[tuple[Passage, Mention, Mention]]) -> np.ndarray:
    """For each subject and object, the log-odds that their sentences entail `says` of them."""
    texts = [_texts(says, *pair) for pair in pairs]
    keys = [xxhash.xxh3_128_hexdigest(ascii(pair).encode()) for pair in texts]
    found = stored.get(db, f"entailment {MODEL}", keys)
    if missing := {key: pair for key, pair in zip(keys, texts, strict=True) if key not in found}:
        new = dict(zip(missing, (struct.pack("<f", odds) for odds in _judge(list(missing.values()))), strict=True))
        stored.put(db, f"entailment {MODEL}", new)
        found |= new
    return np.array([struct.unpack("<f", found[key])[0] for key in keys])


def _texts(says: str, passage: Passage, subject: Mention, object_: Mention) -> tuple[str, str]:
    """The premise, with both mentions named in full, and the hypothesis."""
    names = {"subject": passage.name(subject), "object": passage.name(object_)}
    sentences = []
    for number in sorted({subject.sentence, object_.sentence}):
        start, end = passage.sentences[number]
        text = passage.text[start:end]
        for mention in sorted((subject, object_), key=lambda mention: -mention.start):
            if mention.sentence == number:
                owns = passage.spelling(mention).lower() in ("his", "its", "their")
                text = text[: mention.start - start] + passage.name(mention) + "'s" * owns + text[mention.end - start :]
        sentences.append(one_line(text))
    return " ".join(sentences), _PLACEHOLDER.sub(lambda match: names[match[1]], says)


def _judge(pairs: list[tuple[str, str]]) -> Iterator[float]:
    """One pair at a time, so that no verdict depends on what else was asked."""
    import torch

    from seedset.facts.encoder.reader import on_each_core
    from seedset.models.device import device

    tokenizer, model = _model()

    @torch.inference_mode()
    def judge(pair: tuple[str, str]) -> float:
        ids = tokenizer.encode(*pair).ids
        padded = torch.tensor([ids + [0] * (-len(ids) % 16)], device=device())
        logits = model(input_ids=padded, attention_mask=padded > 0).logits[0].float()
        return float(logits.softmax(0)[model.config.label2id["entailment"]].logit(1e-6))

    with progress("Checking pairs", len(pairs)) as advance:
        for odds in on_each_core(judge, pairs):
            advance(1)
            yield odds


@cache
def _model() -> tuple[Any, Any]:
    from tokenizers import Tokenizer
    from transformers import AutoModelForSequenceClassification
    from transformers.utils import logging

    from seedset.models.device import device, fast_dtype

    logging.disable_progress_bar()
    tokenizer = Tokenizer.from_file(str(fetch(MODEL) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_PIECES)
    return tokenizer, AutoModelForSequenceClassification.from_pretrained(fetch(MODEL), dtype=fast_dtype()).to(device())
