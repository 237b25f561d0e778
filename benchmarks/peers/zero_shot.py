"""Slot filling with hub models: python -m benchmarks.peers.zero_shot {entailment,qa} DOCUMENTS QUERIES THRESHOLD

spaCy finds the sentences about the subject and the names of the slot's type in them, and the model chooses among those.
Only each query's own document is read. Prints JSON Lines like those of `seedset ask`.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from transformers import AutoModelForQuestionAnswering, AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.peers import parsing
from seedset.entities.spellings import fold
from seedset.models.device import device, fast_dtype
from seedset.readers.files import read_jsonl

BATCH = 32
PRONOUNS = {"per": {"he", "she", "his", "her"}, "org": {"it", "its", "company"}}


class Slot(NamedTuple):
    label: str  # spaCy's, for a filler
    single: bool
    statement: str
    question: str


SLOTS = {
    "per:date_of_birth": Slot("DATE", True, "{} was born on {}.", "When was {} born?"),
    "per:date_of_death": Slot("DATE", True, "{} died on {}.", "When did {} die?"),
    "per:place_of_birth": Slot("GPE", True, "{} was born in {}.", "Where was {} born?"),
    "per:place_of_death": Slot("GPE", True, "{} died in {}.", "Where did {} die?"),
    "per:spouse": Slot("PERSON", False, "{} is married to {}.", "Who is {} married to?"),
    "per:children": Slot("PERSON", False, "{1} is the child of {0}.", "Who is the child of {}?"),
    "per:parents": Slot("PERSON", False, "{} is the child of {}.", "Who is the father or mother of {}?"),
    "per:siblings": Slot("PERSON", False, "{} and {} are siblings.", "Who is the brother or sister of {}?"),
    "per:schools_attended": Slot("ORG", False, "{} studied at {}.", "Where did {} study?"),
    "per:employee_or_member_of": Slot("ORG", False, "{} is a member of {}.", "What organization is {} a member of?"),
    "org:date_founded": Slot("DATE", True, "{} was founded in {}.", "When was {} founded?"),
    "org:date_dissolved": Slot("DATE", True, "{} was dissolved in {}.", "When was {} dissolved?"),
    "org:founded_by": Slot("PERSON", False, "{} was founded by {}.", "Who founded {}?"),
    "org:place_of_headquarters": Slot("GPE", True, "{} has its headquarters in {}.", "Where is {} headquartered?"),
    "org:parents": Slot("ORG", False, "{} is a subsidiary of {}.", "What is {} a subsidiary of?"),
    "org:subsidiaries": Slot("ORG", False, "{1} is a subsidiary of {0}.", "What is a subsidiary of {}?"),
}


@dataclass(frozen=True)
class Sentence:
    text: str
    words: frozenset[str]
    names: tuple[tuple[str, str], ...]  # Each one's spelling and label.


class Question(NamedTuple):
    doc: str
    subject: str
    slot: str


Shortlist = dict[Question, dict[str, list[str]]]  # The candidates in each sentence.
Scored = Iterator[tuple[Question, str, float]]


def sentences(doc: Doc) -> list[Sentence]:
    return [
        Sentence(one.text, frozenset(t.lower_ for t in one), tuple((name.text, name.label_) for name in one.ents))
        for one in doc.sents
    ]


def candidates(question: Question, document: list[Sentence]) -> dict[str, list[str]]:
    """Sentences that name the subject, or have a pronoun when it is the topic or was just spoken of."""
    kind, subject = question.slot[:3], question.subject
    surname = subject.split()[-1].lower() if kind == "per" else None
    topic, about, found = document[0].text.removeprefix("The ").startswith(subject.split()[0]), False, {}
    for sentence in document:
        named = subject in sentence.text or surname in sentence.words
        about = named or ((topic or about) and not PRONOUNS[kind].isdisjoint(sentence.words))
        names = [name for name, label in sentence.names if label == SLOTS[question.slot].label]
        if about and (names := [name for name in names if fold(name) not in fold(subject)]):
            found[sentence.text] = names
    return found


class Reader:
    name: str
    head: type

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(self.name)
        self.model = self.head.from_pretrained(self.name, dtype=fast_dtype()).to(device())

    def run(self, pairs: list[tuple[str, str]]) -> Iterator:
        """The places in `pairs`, the encoding and the output of each batch. Sorting by length saves padding."""
        lengths = [len(ids) for ids in self.tokenizer(pairs).input_ids] if pairs else []
        order = sorted(range(len(pairs)), key=lengths.__getitem__)
        for places in (order[at : at + BATCH] for at in range(0, len(order), BATCH)):
            batch = self.tokenizer(
                [pairs[place] for place in places], padding=True, truncation=True, return_tensors="pt"
            )
            with torch.inference_mode():
                output = self.model(**batch.to(device()))
            yield places, batch, output


class Entailment(Reader):
    """Whether the sentence entails the slot's statement about a candidate, after Sainz et al. (2021)."""

    name, head = "cross-encoder/nli-deberta-v3-xsmall", AutoModelForSequenceClassification

    def score(self, shortlist: Shortlist) -> Scored:
        items = [(q, text, name) for q, found in shortlist.items() for text, names in found.items() for name in names]
        pairs = [(text, SLOTS[q.slot].statement.format(q.subject, name)) for q, text, name in items]
        for places, _, output in self.run(pairs):
            entailed = output.logits.float().softmax(-1)[:, self.model.config.label2id["entailment"]]
            for place, probability in zip(places, entailed.tolist(), strict=True):
                yield items[place][0], items[place][2], probability


class QuestionAnswering(Reader):
    """The candidates in the span that best answers the slot's question, after Levy et al. (2017)."""

    name, head = "distilbert/distilbert-base-cased-distilled-squad", AutoModelForQuestionAnswering

    def score(self, shortlist: Shortlist) -> Scored:
        asked = [question for question, found in shortlist.items() if found]
        pairs = [(SLOTS[q.slot].question.format(q.subject), " ".join(shortlist[q])) for q in asked]
        for places, batch, output in self.run(pairs):
            for row, place in enumerate(places):
                context = [at for at, part in enumerate(batch.sequence_ids(row)) if part == 1]
                starts, ends = output.start_logits[row, context].float(), output.end_logits[row, context].float()
                spans = torch.outer(starts.softmax(0), ends.softmax(0)).triu().tril(30)  # first token, last token
                first, last = divmod(int(spans.argmax()), len(context))
                start, end = (
                    batch.token_to_chars(row, context[first]).start,
                    batch.token_to_chars(row, context[last]).end,
                )
                answer = fold(pairs[place][1][start:end])
                for name in (name for names in shortlist[asked[place]].values() for name in names):
                    if fold(name) in answer or answer in fold(name):
                        yield asked[place], name, float(starts[first] + ends[last])


def answer(reader, questions: list[Question], documents: dict, threshold: float) -> dict[Question, dict[str, float]]:
    """Each question's fillers and confidences. A name that is part of a better answer, or holds one, is dropped."""
    answers = {question: {} for question in questions}
    scored = reader.score({question: candidates(question, documents[question.doc]) for question in answers})
    for question, name, confidence in sorted(scored, key=lambda row: -row[2]):
        given = answers[question]
        repeat = any(fold(name) in fold(other) or fold(other) in fold(name) for other in given)
        if confidence >= threshold and not repeat and not (given and SLOTS[question.slot].single):
            given[name] = confidence
    return answers


def main(method: str, documents: str, queries: str, threshold: str) -> None:
    asked = [query for _, query in read_jsonl(Path(queries))]
    texts, needed = parsing.read_texts(Path(documents)), sorted({query["doc"] for query in asked})
    nlp = parsing.load("tok2vec", "tagger", "parser", "attribute_ruler")
    nlp.add_pipe("sentencizer")
    parsed = dict(zip(needed, parsing.parse(nlp, [texts[doc] for doc in needed], sentences), strict=True))
    reader = {"entailment": Entailment, "qa": QuestionAnswering}[method]()

    paths = [(query, query["name"], float("inf")) for query in asked]  # With the least confidence on the way there.
    for hop in (0, 1):
        paths = [path for path in paths if hop < len(path[0]["slots"])]
        questions = [Question(query["doc"], subject, query["slots"][hop]) for query, subject, _ in paths]
        answers, reached = answer(reader, questions, parsed, float(threshold)), []
        for (query, _, least), question in zip(paths, questions, strict=True):
            for name, confidence in answers[question].items():
                if not hop or fold(name) not in fold(query["name"]):
                    reached.append((query, name, min(least, confidence)))
                    row = {"query": query["id"], "hop": hop, "object": name, "confidence": min(least, confidence)}
                    print(json.dumps(row | question._asdict() | {"evidence": [{"doc": question.doc}]}))
        paths = reached


if __name__ == "__main__":
    main(*sys.argv[1:])
