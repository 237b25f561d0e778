"""What pronouns and "the company" refer to: GUM's labels, and the plain cases in Re-DocRED, which marks only names."""

import lzma
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpora import Example, Name, join_words

from seedset.entities.anaphors import REFERS_TO, Anaphor, spot_anaphors

_WINDOW_WORDS = 170
_BRACKET = re.compile(r"\((\d+)[^()]*(\))?|(\d+)\)")


def read_gum(data: Path) -> Iterator[Example]:
    """Windows of GUM that are rich in anaphors, with each mention's head word as a referent."""
    documents = lzma.decompress((data / "gum.conllu.xz").read_bytes()).decode().split("# newdoc")[1:]
    for number, document in enumerate(documents):
        window: list[list[list[str]]] = []
        for block in document.strip().split("\n\n"):
            window.append([row for line in block.splitlines() if (row := line.split("\t"))[0].isdigit()])
            if sum(map(len, window)) >= _WINDOW_WORDS:
                example = replace(_gum_window(window), held_back=number % 12 == 0)
                kinds = [anaphor.kind for anaphor in spot_anaphors(example.text)]
                if sum(kind not in ("it", "they") for kind in kinds) >= 2:
                    yield example
                window = []


def _gum_window(sentences: list[list[list[str]]]) -> Example:
    text, places = join_words([[row[1] for row in rows] for rows in sentences])
    heads = []
    for rows, words in zip(sentences, places, strict=True):
        opened: dict[str, list[int]] = {}
        for at, row in enumerate(rows):
            marks = re.search(r"Entity=([^|]*)", row[9])
            for opens, single, closes in _BRACKET.findall(marks[1] if marks else ""):
                if opens:
                    opened.setdefault(opens, []).append(at)
                if (single or closes) and opened.get(entity := opens or closes):
                    first = opened[entity].pop()
                    head = min(range(first, at + 1), key=lambda word: _depth(rows, word))
                    heads.append((_depth(rows, head), at - first, Name(*words[head], entity=int(entity))))
    spans = [(words[0][0], words[-1][1]) for words in places]
    return Example(text, spans, [], referents=[name for *_, name in sorted(heads)])


def _depth(rows: list[list[str]], word: int) -> int:
    return 0 if word < 0 else 1 + _depth(rows, int(rows[word][6]) - 1)


def with_plain_referents(example: Example) -> Example:
    """The document, with the entity of each anaphor that can hardly mean another."""
    referents: list[Name] = []
    for anaphor in spot_anaphors(example.text):
        earlier = sorted(name for name in (*example.names, *referents) if name.end <= anaphor.start)
        if earlier and (meant := _plain_referent(example, anaphor, earlier)):
            referents.append(Name(anaphor.start, anaphor.end, meant.type, meant.entity))
    return replace(example, referents=referents)


def _plain_referent(example: Example, anaphor: Anaphor, earlier: list[Name]) -> Name | None:
    text, starts = example.text, [start for start, _ in example.sentences]
    sentence = bisect_right(starts, anaphor.start) - 1
    fitting = [name for name in earlier if name.type in REFERS_TO[anaphor.kind]]
    topic = earlier[0] if earlier[0] in fitting else None
    here = [name for name in fitting if name.start >= starts[sentence]]
    before = [name for name in fitting if starts[max(sentence - 1, 0)] <= name.start < starts[sentence]]
    if anaphor.kind in ("he", "she"):
        other = "she|her" if anaphor.kind == "he" else "he|his|him"
        unlike = {name.entity for name in earlier if re.fullmatch(other, text[name.start : name.end].lower())}
        if not here and before and before[0].start == starts[sentence - 1]:  # The last sentence's subject.
            relative = re.match(r" (?:father|mother|son|daughter|brother|sister|wife|husband)", text[before[0].end :])
            return None if relative or before[0].entity in unlike else before[0]
        near = {name.entity for name in here or before or fitting}
        return (here or before or fitting)[0] if len(near) == 1 and not near & unlike else None
    if anaphor.kind in ("it", "they"):
        subject = topic and before and before[0].entity == topic.entity
        return topic if subject and anaphor.start == starts[sentence] else None
    noun = text[anaphor.start : anaphor.end].split()[-1]
    if topic and sentence and re.search(rf"(?i)\b{noun}\b", text[: example.sentences[0][1]]):
        return topic
    named = [name for name in fitting if noun in text[name.start : name.end].lower().split()]
    if anaphor.kind == "organisation" and not named:
        named = fitting
    return named[0] if len({name.entity for name in named}) == 1 else None
