"""Train the PCNN of `ask --method pcnn` and `--method naist`: one binary classifier for each relation with data.

python training/pcnn.py --data DIR
"""

import argparse
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpora import Example, Name, read_corpora
from referents import with_plain_referents
from sklearn.linear_model import LogisticRegression

from seedset.entities.anaphors import REFERS_TO, spot_anaphors
from seedset.facts.classifiers.fitting import Examples, calibrate, fit
from seedset.facts.classifiers.model import Settings
from seedset.facts.records import Mention, Passage
from seedset.facts.slots import RELATIONS
from seedset.facts.validators.pcnn import SHIPPED
from seedset.facts.validators.trained import as_sentence, near_pairs
from seedset.models.encoder import load_encoder
from seedset.models.hub import DEFAULT_ENCODER
from seedset.text.values import spot_values

FEWEST_FACTS = 40
UNLISTED = 1000  # Mentions that a corpus does not list are entities from this number on.
#: At most one relation of a group holds between two things, in one direction or the other.
RIVALS = [
    {"parent", "spouse", "sibling", "other_family"},
    {"date_of_birth", "date_of_death"},
    {"place_of_birth", "place_of_death"},
    {"date_founded", "date_dissolved"},
    {"parent_organization"},
]
CAPITALISED = re.compile(r"(?<!^)(?<![\w.])[A-Z][\w.&-]*\w(?: (?:of (?:the )?|de |van |von |& )?[A-Z][\w.&-]*[\w.])*")


class Typer:
    """Guesses a name's type from its spelling, for the corpora that give none."""

    def __init__(self, documents: list[Example]) -> None:
        typed = {example.text[name.start : name.end]: name.type for example in documents for name in example.names}
        model = LogisticRegression(C=10, max_iter=300).fit(load_encoder().static(list(typed)), list(typed.values()))
        self.types, self.weights, self.biases = model.classes_.tolist(), model.coef_, model.intercept_

    def __call__(self, spelling: str, allowed: set[str]) -> str:
        scores = self.weights @ load_encoder().static([spelling])[0] + self.biases
        return max(zip(scores + 100 * np.isin(self.types, list(allowed)), self.types, strict=True))[1]


def passage_of(example: Example, typer: Typer) -> Passage:
    """The example's mentions as `ask` would have them. Where it lists only some, the others make its negatives."""
    text, starts = example.text, [start for start, _ in example.sentences]
    values = {(value.start, value.end): value.type for value in spot_values(text)}
    anaphors = {(start, end): REFERS_TO[kind][0] for start, end, kind in spot_anaphors(text)}
    names = [*example.names, *example.referents]
    if not example.all_names:
        for start, end in [*values, *anaphors, *(match.span() for match in CAPITALISED.finditer(text))]:
            if all(end <= name.start or name.end <= start for name in names):
                names.append(Name(start, end, None, UNLISTED + len(names)))
    allowed = defaultdict(set)
    for subject, object_, relation in example.facts:
        if relation in RELATIONS:
            allowed[subject].update(RELATIONS[relation].subjects)
            allowed[object_].update(RELATIONS[relation].objects)
    mentions = []
    for start, end, kind, entity in sorted(names, key=lambda name: name[:2]):
        span = start, end
        if span in values and kind != "per":
            kind = values[span]
        kind = kind or anaphors.get(span) or typer(text[start:end], allowed[entity])
        form = "pronoun" if span in anaphors else "name"
        mentions.append(Mention(start, end, kind, bisect_right(starts, start) - 1, entity, form))
    return Passage("", 0, text, tuple(example.sentences), tuple(mentions))


def labelled_pairs(example: Example, passage: Passage) -> Iterator[tuple[Mention, Mention, dict[str, bool]]]:
    """Each pair of mentions, and the relations that are known to hold or not to hold between them."""
    seen = set()
    for head, tail in sorted(near_pairs(passage), key=lambda pair: abs(pair[0].start - pair[1].start)):
        if head.entity == tail.entity:
            continue
        nearest = (key := (head.sentence, head.entity, tail.entity)) not in seen
        seen.add(key)
        between = {r for s, o, r in example.facts if {s, o} == {head.entity, tail.entity}}
        ruled_out = {relation for group in RIVALS if group & between for relation in group}
        known = {}
        for name, relation in RELATIONS.items():
            if head.type in relation.subjects and tail.type in relation.objects:
                if (head.entity, tail.entity, name) in example.facts:
                    known |= {name: True} if nearest else {}
                elif name in ruled_out or (
                    name in example.complete and not may_hold(example, passage, head, tail, name)
                ):
                    known[name] = False
        if known:
            yield head, tail, known


def may_hold(example: Example, passage: Passage, head: Mention, tail: Mention, relation: str) -> bool:
    """Whether the pair may be a listed fact under another mention, in a corpus that links no mentions."""
    if example.all_names:
        return False
    listed = {mention.entity: mention for mention in passage.mentions}

    def may_be(mention: Mention, other: Mention) -> bool:
        shared = set(passage.spelling(mention).split()) & set(passage.spelling(other).split())
        return mention == other or (
            mention.type == other.type and (bool(shared) or "pronoun" in (mention.form, other.form))
        )

    return any(r == relation and may_be(head, listed[s]) and may_be(tail, listed[o]) for s, o, r in example.facts)


def examples_of(examples: list[Example], typer: Typer, labels: list[str]) -> tuple[Examples, list[tuple[int, ...]]]:
    """The labelled pairs, and the example and two entities of each."""
    sentences, targets, keys = [], [], []
    for number, example in enumerate(examples):
        passage = passage_of(example, typer)
        for head, tail, known in labelled_pairs(example, passage):
            if known.keys() & labels:
                sentences.append(as_sentence(passage, head, tail))
                targets.append([known.get(label, np.nan) for label in labels])
                keys.append((number, head.entity, tail.entity))
    return Examples(sentences, np.array(targets, np.float32)), keys


def best_threshold(held: list[Example], chances: dict[tuple, float], labels: list[str]) -> float:
    """By F1 over the held-back documents' facts, those that no one sentence states included."""
    facts = {(number, *fact) for number, example in enumerate(held) for fact in example.facts if fact[2] in labels}
    scores = {}
    for threshold in np.arange(0.1, 0.7, 0.05).round(2).tolist():
        given = {key for key, chance in chances.items() if chance >= threshold}
        right = len(given & facts)
        scores[threshold] = 2 * right / (len(given) + len(facts))
        print(
            f"{threshold:.2f}: P {right / max(len(given), 1):.3f} R {right / len(facts):.3f} F1 {scores[threshold]:.3f}"
        )
    return max(scores, key=scores.__getitem__)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--epochs", type=int, default=6)
    args = parser.parse_args()

    corpora = read_corpora(args.data)
    documents = [with_plain_referents(example) for example in corpora["redocred"]]
    held = [example for example in documents if example.held_back]
    examples = documents + corpora["knowledgenet"] + corpora["swapped"] + corpora["fewrel"]
    examples = [example for example in examples if not example.held_back]
    counts = Counter(relation for example in examples for *_, relation in example.facts)
    labels = sorted(relation for relation in RELATIONS if counts[relation] >= FEWEST_FACTS)
    examples = [example for example in examples if example.complete or any(r in labels for *_, r in example.facts)]
    typer = Typer([example for example in documents if not example.held_back])
    (train, _), (dev, keys) = (examples_of(some, typer, labels) for some in (examples, held))
    print(
        len(train.sentences), "pairs:", dict(zip(labels, (train.targets == 1).sum(0).tolist(), strict=True)), flush=True
    )

    types = sorted({name for sentence in train.sentences for name in sentence.types})
    classifier = fit(Settings("pcnn", DEFAULT_ENCODER, labels, types, binary=True), train, epochs=args.epochs)
    chances: dict[tuple, float] = defaultdict(float)
    for key, row in zip(keys, np.where(np.isnan(dev.targets), 0, calibrate(classifier, dev)), strict=True):
        for label, chance in zip(labels, row, strict=True):
            chances[*key, label] = max(chances[*key, label], chance)
    classifier.settings.threshold = best_threshold(held, chances, labels)
    classifier.save(args.out)


if __name__ == "__main__":
    main()
