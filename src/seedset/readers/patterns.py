"""Pattern files in RelationFactory's format, with a few additions that keep a broad set of patterns short.

A line is a slot and its words: `per:spouse $ARG1 married $ARG2`. `$ARG1` is the entity asked about and `$ARG2` the
filler, `$ARG0` is either of them, and `*` is one to four tokens. The additions:

    per:spouse 0.7 ...    a confidence
    {a|b c}               one of these; followed by ? at most once, by * any number of times, by + at least once
    {a|b}!                one token that is none of these
    <per>                 a mention of a type, or a token of a class (see `facts.matching`)
    @name = ...           defines what `@name` stands for in later lines
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from seedset.errors import log
from seedset.readers.files import Unreadable, read_text

DEFAULT_CONFIDENCE = 0.9


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    """One token out of `words`, or, if `negated`, any other. A class is written with its angle brackets."""

    words: frozenset[str]
    negated: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Choice:
    options: tuple[tuple[Node, ...], ...]
    optional: bool = False
    repeated: bool = False


#: A string is a class that stands alone, such as `<per>`, or an argument.
Node = Token | Choice | str


@dataclass(frozen=True, slots=True, eq=False)
class Pattern:
    slot: str
    confidence: float
    before: tuple[Node, ...]
    between: tuple[Node, ...]
    after: tuple[Node, ...]
    #: The filler comes first.
    flipped: bool
    place: str  # the file and line, for messages


_ANY = Token(frozenset({"<start>", "<end>"}), negated=True)
_WILDCARD = Choice(tuple((_ANY,) * count for count in range(1, 5)))
_ITEM = re.compile(r"(?i:\$ARG[012])|@\w+|<\w+>|\{|\}[?*+!]?|\||``|''|(?:(?!\$ARG)[^\s{}|])+|\S")
_LINE = re.compile(r"(?P<name>[^\s,;=]+)(?:\s*(?P<macro>=)|[\s,;]+(?P<confidence>[01]\.\d+)\s|[\s,;]|$)(?P<body>.*)")
_TOKEN = re.compile(r"['’][sS]\b|\w+|\S")
_PLAIN = str.maketrans("‘’`“”–—−", "'''\"\"---")
_EXAMPLE = "Write a line such as: per:spouse $ARG1 married $ARG2"
_DEEPEST = 30


def pattern_tokens(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, str]]:
    """Each token's offset and the form in which patterns and texts are compared: no case, one kind of quote."""
    tokens = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [
        (token.start(), token[0].lower() if token[0].isascii() else token[0].lower().translate(_PLAIN))
        for token in tokens
    ]


def read_patterns(path: Path) -> list[Pattern]:
    return parse_patterns(read_text(path), str(path))


def parse_patterns(text: str, source: str) -> list[Pattern]:
    """Lines without two arguments are left out with a warning, because RelationFactory's own file has some."""
    patterns: list[Pattern] = []
    macros: dict[str, Node] = {}
    incomplete = []
    for number, line in enumerate(text.splitlines(), 1):
        parts = _LINE.match(line.strip())
        if not parts or parts["name"].startswith("#"):
            continue
        place = f"{source}, line {number}"
        nodes = _parse(parts["body"], macros, place)
        at = [index for index, node in enumerate(nodes) if isinstance(node, str) and node.startswith("$")]
        names = [nodes[index] for index in at]
        if parts["macro"] and not at:
            macros[parts["name"]] = nodes[0] if len(nodes) == 1 else Choice((nodes,))
        elif names in (["$ARG1", "$ARG2"], ["$ARG2", "$ARG1"], ["$ARG0", "$ARG0"]):
            confidence = min(float(parts["confidence"] or DEFAULT_CONFIDENCE), 1.0)
            pieces = nodes[: at[0]], nodes[at[0] + 1 : at[1]], nodes[at[1] + 1 :]
            flips = (False, True) if names[0] == "$ARG0" else (names[0] == "$ARG2",)
            patterns += [Pattern(parts["name"], confidence, *pieces, flipped, place) for flipped in flips]
        else:
            incomplete.append(number)
    if not patterns:
        raise Unreadable(source, "no line has a slot and two arguments", _EXAMPLE)
    if incomplete:
        log.warning("%s: left out lines that lack $ARG1 or $ARG2: %s", source, ", ".join(map(str, incomplete[:10])))
    return patterns


def _parse(body: str, macros: dict[str, Node], place: str) -> tuple[Node, ...]:
    groups: list[list[list[Node]]] = [[[]]]  # the open braces, each with its options so far
    for item in _ITEM.findall(body):
        nodes = groups[-1][-1]
        if item == "{" and len(groups) < _DEEPEST:
            groups.append([[]])
        elif item == "|" and len(groups) > 1:
            groups[-1].append([])
        elif item[0] == "}" and len(groups) > 1:
            closed = _group([tuple(option) for option in groups.pop()], item[1:], place)
            groups[-1][-1].append(closed)
        elif item[0] in "{}":
            raise Unreadable(place, "braces do not pair up", "Close each { with a }.")
        elif item.upper().startswith("$ARG") and len(groups) > 1:
            raise Unreadable(place, f"{item} is inside braces", "Write a line for each place that it can take.")
        elif item[0] == "@" and len(item) > 1:
            if item not in macros:
                raise Unreadable(place, f"{item} is not defined", f"Define it on an earlier line: {item} = ...")
            nodes.append(macros[item])
        elif re.fullmatch(r"\$ARG\d|<\w+>", item, re.I):
            nodes.append(item.upper() if item[0] == "$" else item.lower())
        elif item == "*":
            nodes.append(_WILDCARD)
        else:
            nodes += [Token(frozenset({word})) for _, word in pattern_tokens('"' if item in ("``", "''") else item)]
    if len(groups) > 1:
        raise Unreadable(place, "braces do not pair up", "Close each { with a }.")
    return tuple(groups[0][0])


def _group(options: list[tuple[Node, ...]], mark: str, place: str) -> Node:
    """Options of one token each become one `Token`, which is matched in one step."""
    if mark == "!":
        return Token(_excluded(options, place), negated=True)
    words: set[str] = set()
    others = []
    for option in options:
        match option:
            case (Token(negated=False) as token,):
                words |= token.words
            case _:
                others.append(option)
    if not others and not mark:
        return Token(frozenset(words))
    merged = [(Token(frozenset(words)),)] if words else []
    return Choice((*merged, *others), optional=mark in ("?", "*"), repeated=mark in ("*", "+"))


def _excluded(options: Iterable[tuple[Node, ...]], place: str) -> frozenset[str]:
    words: set[str] = set()
    for option in options:
        match option:
            case (Token(negated=False) as token,):
                words |= token.words
            case (Choice() as choice,):
                words |= _excluded(choice.options, place)
            case (str() as name,):
                words.add(name)
            case _:
                raise Unreadable(place, "{...}! holds more than single tokens", "List only words and <classes> in it.")
    return frozenset(words)
