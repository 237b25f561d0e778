"""Dates as people spell them, and their normal form: YYYY-MM-DD, with X for each digit that the text does not give.

Nothing is guessed. 03/04/1990 is 1990-XX-XX, because either number may be the month, and 3 May '90 is XX90-05-03.
"""

# ruff: noqa: SIM905
import calendar
import re
from collections.abc import Iterator

UNKNOWN = "XXXX-XX-XX"

_MONTHS = "january february march april may june july august september october november december".split()
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
_ORDINALS += [f"twenty-{word}" for word in _ORDINALS[:9]] + ["thirtieth", "thirty-first"]

_ORDINAL = "|".join(_ORDINALS)
_MONTH_NAME = "|".join([*_MONTHS, r"(?:sept|jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)\b(?:\.(?=\s*,?\s*\d))?"])
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_ERA = r"\s?(?P<era>(?-i:BCE?|B\.C\.(?:E\.)?|AD|A\.D\.|CE))"
_MONTH = rf"(?P<month>{_MONTH_NAME})"
_DAY = rf"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?|{_ORDINAL})(?!\w|[.,:]\d{{1,3}}\b)"
_COUNTED = r"(?!\s?%|[.,]\d|\s+(?:employees|people|members|staff|workers|students|men|miles|met[er]+s|km|feet|tons)\b)"
_YEAR = rf"(?P<year>\d{{3,4}}|['’]\d\d|\d\d?(?=\s?(?-i:B\.?C|A\.?D)))(?:{_ERA})?(?!\w){_COUNTED}"
_COMMA = r"(?:\s*[(\[](?-i:[ON]\.\s?S\.)[^)\]]{0,25}[)\]])?(?:\s*,\s*|\s+of\s+|\s+)"

#: The ways to spell a date, the fuller ones first.
_SPELLINGS = [
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?=T\d|\b)",
    r"(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)(?P<year>\d{4}|(?<!\.)\d\d)(?![-/.]?\d)",
    rf"(?P<day>\d\d?)[-/]{_MONTH}[-/](?P<year>\d{{4}}|\d\d)",
    rf"{_DAY}\.?\s+(?:(?:day\s+)?of\s+)?{_MONTH}(?:{_COMMA}{_YEAR})?",
    rf"{_MONTH}\s*(?:the\s+)?{_DAY}(?:{_COMMA}{_YEAR})?",
    rf"{_MONTH}{_COMMA}{_YEAR}",
    r"(?P<month>0[1-9]|1[0-2])/(?P<year>[12]\d{3})",
    r"(?P<decade>[12]\d\d)0['’]?s",
    rf"(?P<century>\d\d?(?:st|nd|rd|th)|{_ORDINAL})[\s-]+century(?:{_ERA})?",
    rf"(?P<year>\d{{1,4}}){_ERA}",
    r"(?-i:AD|A\.D\.)\s?(?P<year>\d{1,4})",
    rf"(?P<year>1\d{{3}}|20\d\d){_COUNTED}",
    r"(?:(?<=\bin )|(?<=\bc\. )|(?<=died )|(?<=born ))(?P<year>[1-9]\d\d)(?=\s?(?:[,.;)–-](?!\d{3}\b)|$))",
    rf"(?:(?<=\bin )|(?<=last )){_MONTH}(?!\s+(?-i:[A-Z]))",
    rf"{_WEEKDAY}(?!\s*,?\s*(?:the\s+)?(?:\d|{_MONTH_NAME}))|yesterday|last\s+(?:night|week|month|year)",
]
_READERS = [re.compile(rf"(?:{spelling})(?!\w(?<!T))", re.I) for spelling in _SPELLINGS]
# Trying every spelling at every word is slow, so first find the words with which one can start.
_OPENERS = {word[:3] for word in [*_MONTHS, *_ORDINALS, *"mon tue wed thu fri sat sun yes las".split()]}
_START = re.compile(rf"(?<![\w$£€#])(?<!\d[.,:/])(?:\d|A\.?D|(?i:{'|'.join(sorted(_OPENERS))}))")


def spot_dates(text: str) -> Iterator[tuple[int, int, str]]:
    """Each date's start, end and normal form."""
    done = 0
    for opening in _START.finditer(text):
        if opening.start() >= done:
            match = next(filter(None, (reader.match(text, opening.start()) for reader in _READERS)), None)
            if match and (normal := _normal_form(match.groupdict())):
                done = match.end()
                yield match.start(), done, normal


def normalize_date(text: str) -> str:
    """The normal form of the first date in a text."""
    text = text.strip()
    if text.isdecimal() and len(text) <= 4:
        return f"{int(text):04}-XX-XX"
    return next((normal for _, _, normal in spot_dates(text)), UNKNOWN)


def compatible(first: str, second: str) -> bool:
    """Whether two normal forms may be one day: 1815-XX-XX and 1815-12-10."""
    return len(first) == len(second) and all(a == b or "X" in (a, b) for a, b in zip(first, second, strict=True))


def precedes(first: str, second: str) -> bool:
    """Whether one normal form is earlier than another, whatever their unknown digits are."""
    return _bound(first, latest=True) < _bound(second, latest=False)


def _bound(date: str, *, latest: bool) -> tuple[int, str]:
    year = date[:-6].replace("X", "9" if latest != date.startswith("-") else "0")
    return int(year), date[-5:].replace("X", "9" if latest else "0")


def _normal_form(parts: dict[str, str | None]) -> str | None:
    """None if the calendar has no such day."""
    year, month, day = _year(parts), _number(parts.get("month")), _number(parts.get("day"))
    if parts.get("month") in ("may", "march", "mar") and year == "XXXX":
        return None  # "5 may leave"
    readings = {(month, day)}
    if one := _number(parts.get("one")):
        other = _number(parts["other"])
        readings = {(one, other), (other, one)}
    elif one == 0:
        return None
    possible = [reading for reading in readings if _exists(year, *reading)]
    if not possible:
        return None
    month, day = possible[0] if len(possible) == 1 else (None, None)
    return f"{year}-{month or 'XX':0>2}-{day or 'XX':0>2}"


def _year(parts: dict[str, str | None]) -> str:
    sign = "-" if (parts.get("era") or "").startswith("B") else ""
    if decade := parts.get("decade"):
        return f"{decade}X"
    if century := _number(parts.get("century")):
        return f"{sign}{century - 1:02}XX"
    digits = (parts.get("year") or "").lstrip("'’")
    shortened = not digits or (("month" in parts or "one" in parts) and len(digits) == 2 and not parts.get("era"))
    return sign + digits.rjust(4, "X" if shortened else "0")


def _number(word: str | None) -> int | None:
    """Of a month, a day or a century."""
    if word is None:
        return None
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    word = word.casefold()
    if word in _ORDINALS:
        return _ORDINALS.index(word) + 1
    return next((number for number, month in enumerate(_MONTHS, 1) if month[:3] == word[:3]), 0)


def _exists(year: str, month: int | None, day: int | None) -> bool:
    if month is None:
        return True
    # Every fourth year may be a leap year, because old dates are Julian.
    like = 2001 if year.isdigit() and int(year) % 4 else 2000
    return 1 <= month <= 12 and (day is None or 1 <= day <= calendar.monthrange(like, month)[1])
