"""Lists as the seeds' nearest noun chunks: python -m benchmarks.peers.neighbours {word2vec,minilm} DOCUMENTS CASE

CASE is a case.json, which has the seeds. Prints a JSON line of `list` and `term` for each result, the best first.
"""

import json
import os
import sys
from collections import Counter, defaultdict
from functools import partial
from itertools import dropwhile
from pathlib import Path

import numpy as np
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.util import filter_spans

from benchmarks.peers import parsing
from seedset.entities.spellings import stem

#: The weight of a term's log frequency, beside its cosine. It keeps one-off phrases out.
PRIOR = 0.03


def chunked(seeds: PhraseMatcher, doc: Doc) -> tuple[list[str], list[list[str]]]:
    """The document's terms, and its sentences with each term as one word, as in sense2vec (Trask et al. 2015)."""
    spans = filter_spans(seeds(doc, as_spans=True))  # The parser may have cut a seed elsewhere.
    taken = {token for span in spans for token in span}
    for chunk in doc.noun_chunks:
        tokens = list(dropwhile(lambda token: token.pos_ in ("DET", "PRON", "PUNCT", "CCONJ"), chunk))
        if tokens and taken.isdisjoint(tokens):
            spans.append(doc[tokens[0].i : chunk.end])
    words = ["" if token.is_punct else token.lower_ for token in doc]
    for span in spans:
        words[span.start : span.end] = [stem(span.text), *[""] * (len(span) - 1)]
    return [span.text for span in spans], [list(filter(None, words[one.start : one.end])) for one in doc.sents]


def word2vec(terms: list[str], sentences: list[list[str]]) -> np.ndarray:
    """Skip-gram. Small corpora need many epochs, and a narrow window favours terms of one kind."""
    from gensim.models import Word2Vec

    vectors = Word2Vec(sentences, sg=1, window=2, epochs=40, min_count=1, workers=os.cpu_count()).wv
    vectors.unit_normalize_all()
    return np.stack([vectors[key] if key in vectors else np.zeros(vectors.vector_size) for key in map(stem, terms)])


def minilm(terms: list[str], _: list[list[str]]) -> np.ndarray:
    from sentence_transformers import SentenceTransformer

    from seedset.models.device import fast_dtype

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", model_kwargs={"dtype": fast_dtype()})
    return model.encode(terms, batch_size=256, normalize_embeddings=True)


def main(method: str, documents: str, case: str) -> None:
    lists = json.loads(Path(case).read_bytes())["lists"]
    seeds = [seed for spec in lists.values() for seed in spec["seeds"]]
    nlp = parsing.load("ner")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("seed", list(nlp.tokenizer.pipe(seeds)))
    parsed = parsing.parse(nlp, list(parsing.read_texts(Path(documents)).values()), partial(chunked, matcher))

    spellings, known = defaultdict(Counter), set(map(stem, seeds))
    for term in (term for terms, _ in parsed for term in terms if stem(term) not in known):
        spellings[stem(term)][term] += 1
    terms = [counts.most_common(1)[0][0] for counts in spellings.values()]
    embed = {"word2vec": word2vec, "minilm": minilm}[method]
    vectors = embed([*terms, *seeds], [sentence for _, sentences in parsed for sentence in sentences])

    of_seed = dict(zip(seeds, vectors[len(terms) :], strict=True))
    centres = np.stack([sum(of_seed[seed] for seed in spec["seeds"]) for spec in lists.values()])
    cosines = vectors[: len(terms)] @ (centres / np.linalg.norm(centres, axis=1, keepdims=True)).T  # term, list
    prior = PRIOR * np.log([counts.total() for counts in spellings.values()])
    for column, (name, spec) in enumerate(lists.items()):
        elsewhere = cosines.argmax(axis=1) != column  # Terms nearer to another list come last.
        for row in np.lexsort((-cosines[:, column] - prior, elsewhere))[: spec["top"]]:
            print(json.dumps({"list": name, "term": terms[row]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
