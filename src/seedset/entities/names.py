"""The names that one person, organisation or place goes by."""

import re
import unicodedata
from functools import lru_cache

from seedset.entities.spellings import abbreviates, fold, initials

_SUFFIX = re.compile(
    r"(?:,?\s+(?:&\s+|and\s+)?(?:inc|incorporated|corp|corporation|co|company|ltd|limited|llc|llp|plc|gmbh|pty"
    r"|(?-i:AG|AB|AS|ASA|SE|Oy|S\.?A|N\.?V|B\.?V|S\.?p\.?A))\.?)+$",
    re.IGNORECASE,
)
_HONORIFIC = re.compile(
    r"^(?:(?:the|mrs?|ms|miss|dr|prof|professor|sir|dame|rev|sheikh|rabbi|imam|senator|sen|gov|capt|lt)\.?\s+)+(?=\S)",
    re.IGNORECASE,
)
_GENERATIONS = frozenset(("jr", "sr", "junior", "senior", "ii", "iii", "iv", "v", "vi", "vii", "viii"))
_NAME = r"[A-Z][\w&'’-]*(?:\s+(?:(?:of|for|and|the)\s+){0,2}[A-Z][\w&'’-]*){0,7}"
_KNOWN_AS = r"[,\s(]{1,4}(?:(?:also|better|commonly|formerly)\s+known\s+as|a\.?k\.?a\.?)\s+(?:the\s+)?[\"“]?"
_ALIAS_AFTER, _ALIAS_BEFORE = re.compile(rf"{_KNOWN_AS}({_NAME})"), re.compile(rf"({_NAME}){_KNOWN_AS}$")
_ACRONYM_AFTER = re.compile(r"\s*\([\"“]?([A-Z.]{2,12})[\"”]?\)")
_ACCENTED = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")


@lru_cache(maxsize=65536)
def core(name: str) -> str:
    """The name without an honorific, an article or a company's legal form."""
    return _SUFFIX.sub("", _HONORIFIC.sub("", name))


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Equal for spellings of one name. People's decisions are keyed by it."""
    return fold(core(name)) or name


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    return tuple(filter(None, map(fold, core(name).split())))


def same_name(one: str, other: str, *, person: bool) -> bool:
    """Whether two names are the same, but for a person's middle names."""
    if name_key(one) == name_key(other):
        return True
    short, long = sorted((words(one), words(other)), key=len)
    return person and len(short) > 1 and (short[0], short[-1]) == (long[0], long[-1]) and _fits(short, long)


def shortens(short: str, full: str, *, person: bool) -> bool:
    """Whether a text that has given the full name may go on with the short one: a surname, or an acronym."""
    if not person:
        return short.isupper() and fold(short).upper() in initials(full) | initials(core(full))
    few, all_ = words(short), words(full)
    return 0 < len(few) <= len(all_) and few != all_ and _fits(few, all_)


def _fits(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """Whether each word is in the longer name, in order, in full or as an initial."""
    if len(short) > 1 and _GENERATIONS.intersection(short) != _GENERATIONS.intersection(long):
        return False
    rest = iter(long)
    return all(any(word == other or (len(short) > 1 and _initial(word, other)) for other in rest) for word in short)


def _initial(one: str, other: str) -> bool:
    return one == other[0] or other == one[0]


def alike(one: str, other: str) -> bool:
    """Whether anything in two names' spelling suggests that they are of one thing: a word, a stem or initials."""
    short, long = sorted((one, other), key=len)
    stems = {word[:4] for word in words(one)} & {word[:4] for word in words(other)}
    return bool(stems) or name_key(short) in name_key(long) or (short[:2].isupper() and abbreviates(short, long))


def surname(name: str) -> str | None:
    parts = [part.rstrip(",") for part in core(name).split() if fold(part) not in _GENERATIONS]
    return parts[-1] if len(parts) > 1 and "of" not in parts else None


def unaccented(text: str) -> str:
    """The text in plain Latin letters, with its offsets unchanged."""
    return text if text.isascii() else _ACCENTED.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)


def occurrences(name: str, text: str) -> list[tuple[int, int]]:
    """Where a text has the name as whole words, however it is spaced, punctuated and accented. `WHO` is not `who`."""
    any_case = not (name.isupper() and len(name) <= 5)
    searched = _searchable(text, any_case)
    found = (match.span() for match in _pattern(_searchable(name, any_case)).finditer(searched))
    return [(start, end) for start, end in found if not searched[start - 1 : start].isalnum()]


def with_middle_names(name: str, text: str) -> list[int]:
    """Where a text has the name's first and last words around other middle names, or none."""
    parts = re.findall(r"\w+", _searchable(core(name), True))
    if len(parts) < 2:
        return []
    pattern = rf"{parts[0]}\s+((?:[\w\"“”'’.-]+\s+){{0,3}}?){parts[-1]}\b"
    found = re.finditer(pattern, _searchable(text, True))
    return [match.start() for match in found if not any(map(str.islower, text[slice(*match.span(1))].split()))]


@lru_cache(maxsize=512)
def _searchable(text: str, any_case: bool) -> str:
    return unaccented(text).lower() if any_case else unaccented(text)


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str]:
    parts = re.findall(r"\w+[+#]*", name) or [name]
    return re.compile(r"\W{1,12}".join(map(re.escape, parts)) + r"(?![\w+#])")


def stated_aliases(name: str, text: str) -> set[str]:
    """The other names that a text gives: "Harbour Board (HB)", either way round, and "X, also known as Y"."""
    found = set()
    for start, end in occurrences(core(name), text)[:20]:
        if alias := _ALIAS_AFTER.match(text, end):
            found.add(alias[1])
        if (short := _ACRONYM_AFTER.match(text, end)) and shortens(short[1], text[start:end], person=False):
            found.add(short[1])
        before = text[max(start - 120, 0) : start]
        if before.rstrip().endswith("("):
            parts = before.rstrip()[:-1].split()
            tails = (" ".join(parts[at:]) for at in reversed(range(len(parts))) if parts[at].istitle())
            found.update([tail for tail in tails if shortens(text[start:end], tail, person=False)][:1])
        elif "known as" in before[-20:] and (alias := _ALIAS_BEFORE.search(before)):
            found.add(alias[1])
    return {" ".join(alias.split()) for alias in found if " " in alias or alias.isupper()}
