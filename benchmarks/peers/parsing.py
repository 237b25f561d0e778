"""spaCy's small pipeline on every core: python -m benchmarks.peers.parsing DOCUMENTS

As a command it finds each paragraph's noun chunks and names, and prints how long that took with the model loaded.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from multiprocessing import get_context
from pathlib import Path

import spacy
from spacy.tokens import Doc

from seedset.readers.files import read_jsonl

BATCH = 32  # The fastest of 8, 32 and 128.

_job: tuple[spacy.Language, Callable]


def load(*unneeded: str) -> spacy.Language:
    return spacy.load("en_core_web_sm", exclude=["lemmatizer", "senter", *unneeded])


def parse(nlp: spacy.Language, texts: Sequence[str], keep: Callable[[Doc], object]) -> list:
    """What `keep` takes from each text. This is faster than `n_process`, which sends back whole parses."""
    global _job
    _job = nlp, keep
    with get_context("fork").Pool() as pool:
        batches = pool.map(_parse_batch, [texts[at : at + BATCH] for at in range(0, len(texts), BATCH)], chunksize=1)
    return [kept for batch in batches for kept in batch]


def _parse_batch(texts: Sequence[str]) -> list:
    nlp, keep = _job
    return [keep(doc) for doc in nlp.pipe(texts)]


def read_texts(path: Path) -> dict[str, str]:
    return {record["id"]: record["text"] for _, record in read_jsonl(path)}


if __name__ == "__main__":
    nlp = load()
    started = time.perf_counter()
    paragraphs = [line for text in read_texts(Path(sys.argv[1])).values() for line in text.split("\n") if line.strip()]
    parse(nlp, paragraphs, lambda doc: [span.text for span in (*doc.noun_chunks, *doc.ents)])
    print(json.dumps({"seconds": time.perf_counter() - started}))
