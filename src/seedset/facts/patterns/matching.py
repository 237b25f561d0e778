"""Matching patterns against a sentence, at all positions at once.

A set of positions between tokens is one integer, so a step over a word is an AND and a shift. Nothing is compiled and
nothing backtracks: the time does not depend on how a pattern is written.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from seedset.facts.records import Mention, Passage
from seedset.facts.slots import RELATIONS
from seedset.readers.patterns import Choice, Node, Token, pattern_tokens

MENTION_CLASSES = {"<misc>"} | {f"<{kind}>" for relation in RELATIONS.values() for kind in relation.objects}
_TESTS = ("<subject>", "<untensed>", "<named>")
#: <word> is in lower case and <capital> is not. <lifespan> is a dash, unless it joins two years that are close.
#: Three take no token. <subject> holds after a mention that no preposition governs, which a verb may thus be about;
#: <untensed> wherever the next word is not "was", "has", "owns" or the like; and <named> before a name.
CLASSES = MENTION_CLASSES | {"<start>", "<end>", "<word>", "<capital>", "<adverb>", "<past>", "<lifespan>", *_TESTS}

_PREPOSITIONS = frozenset("about against at between by for from in into like of on over to under with".split())  # noqa: SIM905
_NOT_OWNED = _PREPOSITIONS | {"a", "an", "the", "and", "as", "that", "when", "after", "<end>"}
_TENSED = re.compile(r"is|was|are|were|has|have|had|became|(?:own|employ|live|work|hold|run|lead|remain|serve)s")
_SHORTEST_LIFE = 15
_NAME_TYPES = ("per", "org", "gpe", "misc")


class Sentence:
    """A sentence as bit masks: for each word and each class, the tokens that it matches."""

    def __init__(self, text: str, span: tuple[int, int], mentions: Iterable[Mention]) -> None:
        tokens = pattern_tokens(text, *span)
        offsets = [offset for offset, _ in tokens]
        self.words = ["<start>", *(word for _, word in tokens), "<end>"]
        self.everywhere = (1 << len(self.words)) - 1
        self.masks: defaultdict[str, int] = defaultdict(int, {"<start>": 1, "<end>": 1 << len(tokens) + 1})
        #: Each mention that can be an argument, with the positions before and after it.
        self.arguments: dict[Mention, tuple[int, int]] = {}
        self._spans: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        opaque = 0  # The words of "Born to Run" and "Museum of Art" say nothing.
        for mention in _outside_names(list(mentions)):
            first, last = bisect_left(offsets, mention.start) + 1, bisect_left(offsets, mention.end) + 1
            if mention.form == "pronoun" and self._is_possessive(first):
                self.masks["'s"] |= 1 << first  # "his wife" reads as "he 's wife"
                last = first
            elif mention.form != "pronoun":
                self.masks[f"<{mention.type}>"] |= (1 << last) - (1 << first)
                self._spans[f"<{mention.type}>"].append((1 << first, 1 << last))
                self.masks["<named>"] |= (mention.form == "name") << first
                if mention.form == "name" and mention.type in ("org", "misc") and last > first + 1:
                    opaque |= (1 << last) - (1 << first)
            self.arguments[mention] = first, last

        for at, (offset, word) in enumerate(tokens, 1):
            if not opaque >> at & 1:
                self.masks[word] |= 1 << at
            if word.isalpha():
                self.masks["<word>" if text[offset].islower() else "<capital>"] |= 1 << at
                if word.endswith(("ly", "ed")) and text[offset].islower():
                    self.masks["<adverb>" if word[-1] == "y" else "<past>"] |= 1 << at
            elif word == "-" and not self._joins_near_years(at):
                self.masks["<lifespan>"] |= 1 << at
        tensed = (
            1 << at for at, word in enumerate(self.words) if _TENSED.fullmatch(word) and self.masks["<word>"] >> at & 1
        )
        self.masks["<untensed>"] = self.everywhere - sum(tensed)
        for first, last in self.arguments.values():
            if not self._is_governed(first):
                self.masks["<subject>"] |= 1 << last
        self._token_masks: dict[Token, int] = {}
        self._reached: dict[tuple[Choice, int], int] = {}

    def advance(self, nodes: Sequence[Node], positions: int) -> int:
        """Where a sequence can end, if it starts at any of these positions."""
        for node in nodes:
            if not positions:
                break
            if type(node) is Token:
                positions = (positions & self._mask(node)) << 1
            elif type(node) is Choice:
                if (reached := self._reached.get((node, positions))) is None:
                    reached = self._reached[node, positions] = self._choose(node, positions)
                positions = reached
            elif node in MENTION_CLASSES:
                positions = sum({last for first, last in self._spans[node] if positions & first})
            else:
                positions = (positions & self.masks.get(str(node), 0)) << (node not in _TESTS)
        return positions

    def _choose(self, choice: Choice, positions: int) -> int:
        reached = positions if choice.optional else 0
        while positions:
            step = 0
            for option in choice.options:
                step |= self.advance(option, positions)
            positions = step & ~reached if choice.repeated else 0
            reached |= step
        return reached

    def _mask(self, token: Token) -> int:
        if (mask := self._token_masks.get(token)) is None:
            mask = 0
            for word in self.masks.keys() & token.words:
                mask |= self.masks[word]
            mask = self._token_masks[token] = self.everywhere & ~mask if token.negated else mask
        return mask

    def _is_possessive(self, at: int) -> bool:
        if self.words[at] == "her":
            return self.words[at + 1][0].isalnum() and self.words[at + 1] not in _NOT_OWNED
        return self.words[at] in ("his", "its", "their", "my", "our")

    def _joins_near_years(self, at: int) -> bool:
        """Whether a dash is in "1986-1993" or "1944-45", which after a name is a term of office."""
        first, last = self.words[at - 1][:5], self.words[at + 1][:5]
        if not (first.isdecimal() and last.isdecimal()):
            return False
        return 0 <= int(last) - int(first) < _SHORTEST_LIFE or (len(last) == 2 and not self.words[at + 2].isalpha())

    def _is_governed(self, at: int) -> bool:
        """Whether a preposition comes before, as in "the son of King Olav"."""
        modifiers = self.masks.get("<title>", 0) | self.masks.get("<nationality>", 0) | self.masks.get("the", 0)
        while modifiers >> at - 1 & 1:
            at -= 1
        return self.words[at - 1] in _PREPOSITIONS


def sentences_of(passage: Passage) -> Iterator[Sentence]:
    """Those with two mentions or more."""
    mentions = defaultdict(list)
    for mention in passage.mentions:
        mentions[mention.sentence].append(mention)
    for number, found in mentions.items():
        if len(found) > 1:
            yield Sentence(passage.text, passage.sentences[number], found)


def _outside_names(mentions: list[Mention]) -> list[Mention]:
    """Without the values that are only part of a name, as "General" is of "General Motors"."""
    inside = {
        at
        for name in mentions
        if name.form == "name" and name.type in _NAME_TYPES
        for at in range(name.start, name.end)
    }
    whole = {(name.start, name.end) for name in mentions if name.type in _NAME_TYPES}
    return [m for m in mentions if m.type in _NAME_TYPES or m.end - 1 not in inside or (m.start, m.end) in whole]


def classes_in(nodes: Iterable[Node], seen: set[Node]) -> Iterator[str]:
    """The classes that a sequence names, outside the nodes `seen` already."""
    for node in nodes:
        if node not in seen:
            seen.add(node)
            if isinstance(node, Choice):
                yield from classes_in((inner for option in node.options for inner in option), seen)
            else:
                words = node.words if isinstance(node, Token) else [node]
                yield from (word for word in words if word[0] == "<" and len(word) > 1)
