"""The validator that matches patterns between two mentions of the right types."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from seedset.errors import SeedsetError, unknown
from seedset.facts.patterns.matching import CLASSES, Sentence, classes_in, sentences_of
from seedset.facts.records import Claim, Mention, Passage
from seedset.facts.slots import RELATIONS, find_slots
from seedset.facts.validators import ValidatorOptions
from seedset.readers.patterns import Choice, Node, Pattern, Token, parse_patterns, read_patterns

OUR_PATTERNS = Path(__file__).with_suffix(".txt")

_FARTHEST = 80  # tokens between two arguments
_DATE_PREPOSITION = (Token(frozenset({"in", "on"})),)
_OF_ORGANISATIONS_ONLY = ("parent_organization", "date_founded", "headcount")
_COMMON = frozenset(", . ( ) - 's ' \" a an the of in at on to by for from and as is was with".split())  # noqa: SIM905


class _Rule(NamedTuple):
    pattern: Pattern
    relation: str
    first: tuple[str, ...]  # the types of the argument that comes first
    second: tuple[str, ...]
    subject_first: bool
    needs: frozenset[str]  # A sentence with none of these words cannot match.


class PatternValidator:
    threshold = 0.5

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._rules: defaultdict[tuple[str, str], list[_Rule]] = defaultdict(list)
        seen: set[Node] = set()
        for pattern in patterns:
            try:
                for name in classes_in((*pattern.before, *pattern.between, *pattern.after), seen):
                    if name not in CLASSES:
                        raise unknown("class", name, CLASSES)
                for rule in _rules(pattern):
                    for types in ((first, second) for first in rule.first for second in rule.second):
                        self._rules[types].append(rule)
            except SeedsetError as error:
                raise SeedsetError(f"{pattern.place}: {error}") from None

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        return [list(self._claims(passage)) for passage in passages]

    def _claims(self, passage: Passage) -> Iterator[Claim]:
        for sentence in sentences_of(passage):
            yield from self.match(sentence)
        # Nothing but the verb tells that the names in "Dorvex acquired Quillon" are not people's.
        if bare := _bare_names(passage):
            mentions = [replace(m, type="org") if m.entity in bare else m for m in passage.mentions]
            for number in sorted({m.sentence for m in mentions if m.entity in bare}):
                inside = (m for m in mentions if m.sentence == number)
                for claim in self.match(Sentence(passage.text, passage.sentences[number], inside)):
                    if claim.relation in _OF_ORGANISATIONS_ONLY and bare & {claim.subject.entity, claim.object.entity}:
                        yield claim

    def match(self, sentence: Sentence) -> list[Claim]:
        """For each pair and relation, the claim of the surest pattern that matches."""
        by_type = defaultdict(list)
        for mention, span in sentence.arguments.items():
            by_type[mention.type].append((mention, *span))
        words = set(sentence.words)
        best: dict[tuple[Mention, Mention, str], float] = {}
        for first_type, firsts in by_type.items():
            for second_type, seconds in by_type.items():
                for rule in self._rules.get((first_type, second_type), ()):
                    if rule.needs and rule.needs.isdisjoint(words):
                        continue
                    for first, second in _pairs(sentence, rule.pattern, firsts, seconds):
                        # Two names of one entity are what alternate_name is about, and nonsense elsewhere.
                        aliases = rule.relation == "alternate_name"
                        if (
                            second.form == "name" and first_type == second_type
                            if aliases
                            else first.entity != second.entity
                        ):
                            key = (
                                (first, second, rule.relation) if rule.subject_first else (second, first, rule.relation)
                            )
                            best[key] = max(best.get(key, 0), rule.pattern.confidence)
        return [Claim(*key, confidence) for key, confidence in best.items()]


def _bare_names(passage: Passage) -> set[int]:
    """The entities, taken for people or things, that the passage only ever calls by one word."""
    bare, described = set[int](), set[int]()
    for mention in passage.mentions:
        if mention.type in ("per", "misc"):
            spelling = passage.spelling(mention)
            named = mention.form == "name" and " " not in spelling
            (bare if named or spelling.lower() in ("it", "its") else described).add(mention.entity)
    return bare - described


def _pairs(
    sentence: Sentence,
    pattern: Pattern,
    firsts: list[tuple[Mention, int, int]],
    seconds: list[tuple[Mention, int, int]],
) -> Iterator[tuple[Mention, Mention]]:
    for first, start, end in firsts:
        if reached := sentence.advance(pattern.between, 1 << end):
            # To RelationFactory's patterns, "in" and "on" are part of a date: "$ARG1 was founded $ARG2".
            dated = reached | sentence.advance(_DATE_PREPOSITION, reached)
            for second, second_start, second_end in seconds:
                if (
                    (dated if second.type == "date" else reached) >> second_start & 1
                    and second.start >= first.end
                    and second_start - end <= _FARTHEST
                    and sentence.advance(pattern.after, 1 << second_end)
                    and sentence.advance(pattern.before, sentence.everywhere) >> start & 1
                ):
                    yield first, second


def _rules(pattern: Pattern) -> Iterator[_Rule]:
    """A pattern is for a slot, or for a relation by its own name."""
    if relation := RELATIONS.get(pattern.slot):
        readings = [(relation.name, relation.subjects, relation.objects, False)]
    else:
        readings = [
            (slot.relation.name, (slot.subject,), slot.fillers, slot.reverse) for slot in find_slots(pattern.slot)
        ]
    needs = _needs((*pattern.before, *pattern.between, *pattern.after))
    for name, asked, fillers, reverse in readings:
        first, second = (fillers, asked) if pattern.flipped else (asked, fillers)
        yield _Rule(pattern, name, first, second, pattern.flipped == reverse, needs)


@cache
def _needs(nodes: tuple[Node, ...]) -> frozenset[str]:
    """The rarest set of words of which a match must hold one; empty if there is none."""
    found = []
    for node in nodes:
        if isinstance(node, Token) and not node.negated and "'s" not in node.words:
            found.append(node.words)
        elif isinstance(node, Choice) and not node.optional and all(parts := list(map(_needs, node.options))):
            found.append(frozenset().union(*parts))
    return min(found, key=lambda words: (len(words & _COMMON), len(words)), default=frozenset())


@cache
def _ours() -> PatternValidator:
    return PatternValidator(parse_patterns(OUR_PATTERNS.read_text(encoding="utf-8"), OUR_PATTERNS.name))


def load(options: ValidatorOptions) -> PatternValidator:
    return PatternValidator(read_patterns(Path(options.patterns))) if options.patterns else _ours()
