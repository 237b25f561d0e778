"""`ask --model`: a sentence classifier, asked about each pair of mentions whose types one of its labels takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from seedset.errors import SeedsetError, log
from seedset.facts.classifiers.labels import is_none, split_direction
from seedset.facts.classifiers.model import Classifier
from seedset.facts.records import Claim, Mention, Passage
from seedset.facts.slots import RELATIONS, find_slots
from seedset.facts.validators import ValidatorOptions
from seedset.readers.labelled import Sentence

_WEAKEST = 0.01
_FARTHEST = 600  # characters between two arguments

#: A relation, and whether the head of the classified sentence is its subject.
Reading = tuple[str, bool]


class ClassifierValidator:
    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self.threshold = classifier.settings.threshold
        labels = classifier.settings.labels
        # Labels with a direction come from sentences whose head is whichever argument comes first.
        self._in_order = any(split_direction(label)[1] is not None for label in labels)
        self._columns: dict[tuple[str, str], dict[Reading, list[int]]] = defaultdict(lambda: defaultdict(list))
        for column, label in enumerate(labels):
            for types, reading in dict.fromkeys(_readings(label)):
                self._columns[types][reading].append(column)

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        pairs = [
            (number, head, tail)
            for number, passage in enumerate(passages)
            for head, tail in near_pairs(passage)
            if (head.type, tail.type) in self._columns and (head.start < tail.start or not self._in_order)
        ]
        probabilities = self.classifier.probabilities([as_sentence(passages[at], h, t) for at, h, t in pairs])
        # A softmax divides one relation among its labels, such as the city and the country of birth.
        together = max if self.classifier.settings.binary else sum
        found: list[dict[tuple[Mention, Mention, str], float]] = [defaultdict(float) for _ in passages]
        for (number, head, tail), row in zip(pairs, probabilities.tolist(), strict=True):
            for (relation, forward), columns in self._columns[head.type, tail.type].items():
                if (confidence := min(together([row[column] for column in columns]), 1.0)) >= _WEAKEST:
                    key = (head, tail, relation) if forward else (tail, head, relation)
                    found[number][key] = max(found[number][key], confidence)
        return [[Claim(*key, confidence) for key, confidence in claims.items()] for claims in found]


def near_pairs(passage: Passage) -> list[tuple[Mention, Mention]]:
    return [(head, tail) for head, tail in passage.pairs() if abs(head.start - tail.start) <= _FARTHEST]


def as_sentence(passage: Passage, head: Mention, tail: Mention) -> Sentence:
    start, end = passage.sentences[head.sentence]
    spans = (head.start - start, head.end - start), (tail.start - start, tail.end - start)
    return Sentence(passage.text[start:end], *spans, types=(head.type.upper(), tail.type.upper()))


def _readings(label: str) -> Iterator[tuple[tuple[str, str], Reading]]:
    """What a label says of a head and a tail of each pair of types, if it names a relation or a slot."""
    name, direction = split_direction(label)
    if relation := RELATIONS.get(name):
        meanings = [(relation.subjects, relation.objects, name, True)]
    else:
        try:
            meanings = [((s.subject,), s.fillers, s.relation.name, not s.reverse) for s in find_slots(name)]
        except SeedsetError:
            return
    for entities, fillers, base, forward in meanings:
        for entity, filler in product(entities, fillers):
            yield ((filler, entity), (base, not forward)) if direction is False else ((entity, filler), (base, forward))


def load_model(path: Path) -> ClassifierValidator:
    classifier = Classifier.load(path)
    relations = [label for label in classifier.settings.labels if not is_none(label)]
    unused = [label for label in relations if not any(_readings(label))]
    if unused == relations:
        raise SeedsetError(
            f"No label of the classifier in {path}, such as {unused[0]!r}, is a slot, so `ask` cannot use it. "
            "Train it on labels such as 'per:spouse', or use it with `seedset classify`."
        )
    if unused:
        log.warning("These labels of %s are no slots, and give no answers: %s.", path, ", ".join(unused))
    return ClassifierValidator(classifier)


def load(options: ValidatorOptions) -> ClassifierValidator:
    if options.model is None:
        raise SeedsetError("There is no classifier to use. Give --model a folder that `seedset train` wrote.")
    return load_model(options.model)
