"""Which spellings name one thing: case, accents, punctuation, plurals and acronyms."""

import re
import unicodedata

from xxhash import xxh3_64_intdigest

_NOISE = re.compile(r"[\s\-‐-―_.,'’`\"“”!?:/()\u0300-\u036f\u00ad]+")
_ARTICLE = re.compile(r"the\s+(?=\S)", re.IGNORECASE)
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|(?<=ss|ch|sh)es|(?<=x)es|(?<=[^sui'’])s)$")
_ACRONYM = re.compile(r"((?:[A-Z]\.?){1,4})s?")
_SMALL_WORDS = frozenset(["of", "the", "and", "for", "in", "on", "de", "la", "to"])


def fold(term: str) -> str:
    """The term without case, accents, punctuation or a leading `the`. `C++` stays apart from `C`."""
    if term[:1] in "tT" and (article := _ARTICLE.match(term)):
        term = term[article.end() :]
    if term.isascii() and (letters := term.replace(" ", "")).isalnum():  # the common case, for speed
        return letters.lower()
    return _NOISE.sub("", unicodedata.normalize("NFKD", term).casefold())


def stem(term: str) -> str:
    """`fold`, in the singular."""
    if term[-1:] in "sS" and (ending := _PLURAL.search(term := term.lower(), len(term) - 3)):
        term = term[: ending.start()] + "y" * (ending[0] == "ies")
    return fold(term)


def key(term: str) -> str:
    """Equal for the spellings that are counted as one term.

    A short acronym keeps its capitals, since `WHO` is not `who`, and a one-word name keeps its s, since `Williams` is
    not `William`.
    """
    if len(term) <= 9 and (acronym := _ACRONYM.fullmatch(term)) and len(acronym[1]) > (term[-1] == "s"):
        return acronym[1].replace(".", "")
    return fold(term) if term.istitle() and term.isalpha() else stem(term)


def key_hash(term: str) -> int:
    return xxh3_64_intdigest(key(term).encode())


def respellings(term: str) -> list[str]:
    """What a typed term may stand for in the text, likeliest first."""
    return list(dict.fromkeys([term, term.lower(), term.title(), term.upper()]))


def initials(name: str) -> set[str]:
    """The acronyms that a name of several words would usually have: `USA` and `USOA`."""
    words = re.findall(r"[^\W_]+", _ARTICLE.sub("", name, count=1) if _ARTICLE.match(name) else name)
    spelled = ("".join(w[0] for w in words if w not in skipped) for skipped in (_SMALL_WORDS, ()))
    return {letters.upper() for letters in spelled if len(letters) > 1}


def abbreviates(short: str, name: str) -> bool:
    """Whether a name starts as `short` does and holds its other letters in order (Schwartz and Hearst 2003)."""
    wanted, letters = fold(short.removesuffix("s")), fold(name)
    rest = iter(letters)
    return len(letters) > len(wanted) + 2 and wanted[:1] == letters[:1] and all(letter in rest for letter in wanted)
