"""Measure `learn` on relations that the passage encoder was never taught, with and without each of its parts.

python -m benchmarks.facts_learn --data DIR
"""

import argparse
import random
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.slot_cases import Case
from seedset import Workspace
from seedset.entities.spellings import fold
from seedset.facts.relations import prototypes
from training.corpora import read_corpora

SAYS = {
    "manufacturer": "{subject} is manufactured by {object}.",
    "original network": "{subject} was broadcast on {object}.",
    "screenwriter": "The screenplay of {subject} was written by {object}.",
    "head of government": "The government of {subject} is headed by {object}.",
}
TOP, EXAMPLES, DRAWS = 30, 5, 3

Gold = list[tuple[list[str], list[str]]]  # each fact's spellings of its subject and of its object


def unseen_relations(data: Path) -> tuple[dict[str, str], dict[str, Gold]]:
    """Re-DocRED's documents, and its facts of these relations."""
    documents, gold = {}, {name: [] for name in SAYS}
    for number, example in enumerate(read_corpora(data)["redocred"]):
        documents[f"d{number}"] = example.text
        for *entities, name in sorted(fact for fact in example.facts if fact[2] in SAYS):
            gold[name].append(
                tuple([example.text[n.start : n.end] for n in example.names if n.entity == e] for e in entities)
            )
    return documents, gold


def marks(
    workspace: Workspace, name: str, gold: Gold, draw: int, *, examples: bool = True, **options
) -> list[tuple[float, bool]]:
    """The confidence of each of the first pairs, and whether it is right and new."""
    drawn = random.Random(draw).sample(range(len(gold)), EXAMPLES) if examples else []
    fact = {(fold(a), fold(b)): number for number, (ones, others) in enumerate(gold) for a in ones for b in others}
    seen, found = {None, *drawn}, []
    for pair in workspace.learn(name, [(gold[n][0][0], gold[n][1][0]) for n in drawn], top=TOP, **options):
        number = fact.get((fold(pair.subject), fold(pair.object)))
        found.append((pair.confidence, number not in seen))
        seen.add(number)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    documents, gold = unseen_relations(parser.parse_args().data)
    with tempfile.TemporaryDirectory() as folder, Case(documents, [], {}).workspace(Path(folder)) as workspace:

        def report(title: str, *, says: bool = False, draws: int = DRAWS, **options) -> None:
            runs = [(name, draw) for name in SAYS for draw in range(draws)]
            found = [marks(workspace, n, gold[n], draw, says=SAYS[n] if says else None, **options) for n, draw in runs]
            confidence, right = np.array([mark for some in found for mark in some]).reshape(-1, 2).T
            precision, sure = right.sum() / TOP / len(runs), confidence.sum() / max(len(confidence), 1)
            print(f"{title:32} precision {precision:.3f}  mean confidence {sure:.3f}", flush=True)

        report("examples")
        with patch.dict(prototypes.WEIGHTS, pair=0):
            report("  without the pair vector")
        with patch.object(prototypes, "_ROUNDS", 0):
            report("  without bootstrapping")
        report("examples and a sentence", says=True, draws=1)
        report("a sentence", says=True, examples=False, draws=1)
        report("espresso", method="espresso", draws=1)


if __name__ == "__main__":
    main()
