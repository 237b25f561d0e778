"""Measure what the passage encoder's vectors are like on its training documents, for `learn` to whiten them by.

python training/pair_background.py --data DIR
"""

import argparse
from pathlib import Path

import numpy as np
from corpora import read_corpora
from safetensors.numpy import save_file

from seedset.facts.encoder.pieces import tokenizer
from seedset.facts.encoder.reader import load_reader
from seedset.facts.encoder.reading import ENCODER_WEIGHTS
from seedset.facts.relations.pairs import BACKGROUND, likely_pairs, raw_vectors

DOCUMENTS = 200
SHRINKAGE = 0.5  # of the mean variance, added to each direction's
SMOOTHING = 1e-3  # of Arora et al. 2017's weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    corpora, reader = read_corpora(parser.parse_args().data), load_reader(ENCODER_WEIGHTS)
    encoded = (reader.encode(example.text, example.sentences) for example in corpora["redocred"][:DOCUMENTS])
    vectors = [raw_vectors(one, likely_pairs(one)[0]) for one in encoded if one]
    arrays = {}
    for name in ("pair", "entity"):
        rows = np.concatenate([some[name].reshape(-1, some[name].shape[-1]) for some in vectors])
        variances, directions = np.linalg.eigh(np.cov(rows.T))
        arrays[f"{name} mean"] = rows.mean(0)
        arrays[f"{name} whitening"] = directions / np.sqrt(variances + SHRINKAGE * variances.mean())
    texts = [example.text for source in ("redocred", "fewrel") for example in corpora[source]]
    ids = np.concatenate([encoding.ids for encoding in tokenizer().encode_batch(texts, add_special_tokens=False)])
    arrays["rarity"] = SMOOTHING / (SMOOTHING + np.bincount(ids, minlength=tokenizer().get_vocab_size()) / len(ids))
    arrays["rarity"][list(tokenizer().get_added_tokens_decoder())] = 0
    save_file({name: np.ascontiguousarray(array, np.float16) for name, array in arrays.items()}, BACKGROUND)


if __name__ == "__main__":
    main()
