"""The openly licensed relation and name corpora in one shape, under seedset's names for relations."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from seedset.entities.anaphors import spot_anaphors
from seedset.facts.slots import RELATIONS

#: Wikidata's and KnowledgeNet's names for our relations. A leading "~" swaps subject and object.
_OURS = {
    "date_of_birth": ["date of birth", "DATE_OF_BIRTH"],
    "date_of_death": ["date of death", "DATE_OF_DEATH"],
    "place_of_birth": ["place of birth", "PLACE_OF_BIRTH"],
    "place_of_death": ["place of death"],
    "residence": ["residence", "PLACE_OF_RESIDENCE"],
    "origin": ["country of citizenship", "NATIONALITY"],
    "employer": [
        *("employer", "member of", "member of sports team", "member of political party", "military branch"),
        *("EMPLOYEE_OR_MEMBER_OF", "POLITICAL_AFFILIATION"),
    ],
    "school": ["educated at", "EDUCATED_AT"],
    "parent": ["father", "mother", "~child", "CHILD_OF"],
    "spouse": ["spouse", "SPOUSE"],
    "sibling": ["sibling"],
    "headquarters": ["headquarters location", "HEADQUARTERS"],
    "date_founded": ["inception", "DATE_FOUNDED"],
    "date_dissolved": ["dissolved"],
    "founder": ["founded by", "FOUNDED_BY"],
    "leader": ["chairperson", "CEO"],
    "parent_organization": ["parent organization", "~subsidiary", "SUBSIDIARY_OF"],
}
_RENAMED = {name.lstrip("~"): (ours, name[0] == "~") for ours, names in _OURS.items() for name in names}
_TYPES = {"PER": "per", "ORG": "org", "LOC": "gpe", "MISC": "misc", "TIME": "date", "NUM": "number"}
_NO_NAME = re.compile(r"(?i)(?:i|my|we|our|they|them|who|whose|which|that|this|it|its|he|his|she|her|their)$")
_HELD_BACK_EVERY = 7
#: Re-DocRED labels few of the facts of these that its documents state.
SPARSE = ("residence", "leader")

#: Facts that the corpora are short of are made from others, by changing the one word that states them.
_SWAPS = [
    ("parent", "sibling", {"son": "brother", "daughter": "sister"}),
    ("spouse", "sibling", {"husband": "brother", "wife": "sister"}),
    ("parent", "other_family", {"son": "nephew", "daughter": "granddaughter", "father": "uncle", "mother": "aunt"}),
    ("parent", "other_family", {"son": "grandson", "daughter": "niece", "father": "grandfather", "mother": "cousin"}),
    ("place_of_birth", "place_of_death", {"was born": "died"}),
    ("date_founded", "date_dissolved", {"founded": "dissolved", "established": "closed", "formed": "disbanded"}),
]
_OTHER_CUES = re.compile(r"(?i)\b(?:son|daughter|father|mother|child|parent|born|marri|wife|husband|raised|found)")


class Name(NamedTuple):
    start: int
    end: int
    type: str | None = None
    entity: int | None = None


@dataclass(frozen=True)
class Example:
    text: str
    sentences: list[tuple[int, int]]
    names: list[Name]
    facts: set[tuple[int, int, str]] = field(default_factory=set)  # subject entity, object entity, relation
    complete: frozenset[str] = frozenset()  # relations that hold of no pair but those listed
    all_names: bool = False
    referents: list[Name] = field(default_factory=list)  # words that tell which entity a span around them means
    held_back: bool = False


def read_corpora(data: Path) -> dict[str, list[Example]]:
    knowledgenet = list(_knowledgenet(data))
    return {
        "redocred": list(_redocred(data)),
        "knowledgenet": knowledgenet,
        "swapped": [swapped for example in knowledgenet for swapped in _swapped(example)],
        "fewrel": list(_fewrel(data)),
        "wikigold": list(_wikigold(data)),
    }


def _records(path: Path) -> list[dict]:
    with lzma.open(path) as file:
        return [json.loads(line) for line in file]


def _facts(subject: int, object_: int, name: str) -> set[tuple[int, int, str]]:
    relation, swapped = _RENAMED.get(name, (name, False))
    forward, backward = (subject, object_, relation), (object_, subject, relation)
    if relation in RELATIONS and RELATIONS[relation].symmetric:
        return {forward, backward}
    return {backward if swapped else forward}


def join_words(sentences: list[list[str]]) -> tuple[str, list[list[tuple[int, int]]]]:
    """The words with spaces between them, and where each one is."""
    words = [word for sentence in sentences for word in sentence]
    places = ((end - len(word) - 1, end - 1) for word, end in zip(words, accumulate(len(w) + 1 for w in words)))  # noqa: B905
    return " ".join(words), [[next(places) for _ in sentence] for sentence in sentences]


def _redocred(data: Path) -> Iterator[Example]:
    examples = []
    for number, record in enumerate(_records(data / "redocred-dev.jsonl.xz")):
        text, places = join_words(record["sents"])
        names = {
            Name(words[mention["pos"][0]][0], words[mention["pos"][1] - 1][1], _TYPES[mention["type"]], entity)
            for entity, mentions in enumerate(record["vertexSet"])
            for mention in mentions
            for words in [places[mention["sent_id"]]]
        }
        types = {name.entity: name.type for name in sorted(names, reverse=True)}
        facts = set()
        for label in record["labels"]:
            name = label["name"]
            if types[label["h"]] != "per":
                name = {"member of": "member_of", "religion": "affiliation"}.get(name, name)
            facts |= _facts(label["h"], label["t"], name)
        sentences = [(words[0][0], words[-1][1]) for words in places]
        held_back = number % _HELD_BACK_EVERY == 0
        examples.append(Example(text, sentences, sorted(names), facts, all_names=True, held_back=held_back))
    complete = frozenset(relation for example in examples for *_, relation in example.facts)
    return (replace(example, complete=complete) for example in examples)


def _knowledgenet(data: Path) -> Iterator[Example]:
    for number, record in enumerate(_records(data / "knowledgenet.jsonl.xz")):
        text, names, facts = record["text"], {}, set()
        anaphors = {anaphor[:2] for anaphor in spot_anaphors(text)}
        for fact in record["facts"]:
            spans = tuple(fact["subject"]), tuple(fact["object"])
            if all(span in anaphors or _is_name(text[slice(*span)]) for span in spans):
                relation = RELATIONS[_RENAMED[fact["property"]][0]]
                for span, types in zip(spans, (relation.subjects, relation.objects), strict=True):
                    known = types[0] if len(types) == 1 and span not in anaphors else None
                    names.setdefault(span, Name(*span, known, len(names)))
                facts |= _facts(names[spans[0]].entity, names[spans[1]].entity, fact["property"])
        # Party members are only some of those who work for or belong to something.
        complete = frozenset(_RENAMED[name][0] for name in record["properties"] if name != "POLITICAL_AFFILIATION")
        held_back = number // 20 % (2 * _HELD_BACK_EVERY) == 0  # Neighbours come from one document.
        yield Example(text, [(0, len(text))], sorted(names.values()), facts, complete, held_back=held_back)


def _is_name(spelling: str) -> bool:
    return not spelling.islower() and not _NO_NAME.match(spelling)


def _swapped(example: Example) -> Iterator[Example]:
    for old, new, words in _SWAPS:
        facts = [fact for fact in example.facts if fact[2] == old]
        match = re.search(rf"\b(?:{'|'.join(words)})\b", example.text)
        if not facts or not match or _OTHER_CUES.search(example.text[: match.start()] + example.text[match.end() :]):
            continue
        word = words[match[0]]
        text = example.text[: match.start()] + word + example.text[match.end() :]
        names = [
            name._replace(start=name.start + moved, end=name.end + moved)
            for name in example.names
            for moved in [(len(word) - len(match[0])) * (name.start > match.start())]
        ]
        changed = {fact for subject, object_, _ in facts for fact in _facts(subject, object_, new)}
        yield Example(text, [(0, len(text))], names, changed, frozenset({old}), held_back=example.held_back)


def _fewrel(data: Path) -> Iterator[Example]:
    seen: Counter[str] = Counter()
    for record in _records(data / "fewrel.jsonl.xz"):
        text, name = record["text"], record["relation"]
        seen[name] += 1
        if seen[name] <= 120 or name in _RENAMED:
            names = [Name(*record["h"]["pos"], entity=0), Name(*record["t"]["pos"], entity=1)]
            yield Example(text, [(0, len(text))], sorted(names), _facts(0, 1, name), held_back=seen[name] % 20 == 0)


def _wikigold(data: Path) -> Iterator[Example]:
    """Dates and numbers are not marked in this corpus."""
    blocks = lzma.decompress((data / "wikigold.conll.xz").read_bytes()).decode().strip().split("\n\n")
    rows = [[line.split() for line in block.splitlines()] for block in blocks if "-DOCSTART-" not in block]
    for at in range(0, len(rows), 2):
        group = rows[at : at + 2]
        text, places = join_words([[word for word, _ in sentence] for sentence in group])
        names: list[Name] = []
        for sentence, words in zip(group, places, strict=True):
            previous = "O"
            for (_, tag), (start, end) in zip(sentence, words, strict=True):
                if tag == previous != "O":
                    names[-1] = names[-1]._replace(end=end)
                elif tag != "O":  # Its MISC holds nationalities, which Re-DocRED types as places.
                    names.append(Name(start, end, None if tag == "I-MISC" else _TYPES[tag[2:]]))
                previous = tag
        yield Example(text, [(words[0][0], words[-1][1]) for words in places], names, all_names=True)
