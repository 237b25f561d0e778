"""Words that stand for an entity named earlier: "she", "its", "the company"."""

import re
from typing import NamedTuple

_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his"), "he"),
    **dict.fromkeys(("she", "her"), "she"),
    **dict.fromkeys(("it", "its"), "it"),
    **dict.fromkeys(("they", "their"), "they"),
}
_ORGANISATIONS = frozenset(
    """academy agency airline alliance association band bank board brand business carrier chain charity church club
    college commission committee company conglomerate cooperative corporation council department division duo
    enterprise federation firm foundation fund group hospital institute institution insurer label league maker
    manufacturer ministry museum network newspaper organisation organization party publisher regiment retailer
    school society startup studio subsidiary team trio union unit university venture""".split()  # noqa: SIM905
)
_PLACES = frozenset(("city", "country", "county", "district", "island", "province", "state", "town", "village"))
_WORD = re.compile(r"\b(?:[Tt]h(?:e|is)\s+(?=([a-z]{3,})\b)|(?ai:he|him|his|she|her|its?|they|their)\b)")
_DESCRIPTION = re.compile(
    r"\b(?:is|was)\s+(?:an?|the)\s(.{1,100}?)(?=\s(?:by|in|of|from|for|that|which)\s|[.;]|$)", re.S
)

#: The types of entity that each kind of anaphor can stand for.
REFERS_TO = {
    "he": ("per",),
    "she": ("per",),
    "it": ("org", "gpe", "misc"),
    "they": ("org",),
    "organisation": ("org",),
    "place": ("gpe",),
    "thing": ("org", "gpe", "misc"),
}


class Anaphor(NamedTuple):
    start: int
    end: int
    kind: str  # a key of REFERS_TO


def spot_anaphors(text: str) -> list[Anaphor]:
    """Pronouns, and "the" with a noun for an organisation, a place or what the text has said that something is."""
    described: dict[str, int] = {}
    for match in _DESCRIPTION.finditer(text):
        for word in match[1].split()[-4:]:
            described.setdefault(word.rstrip(","), match.end())
    found = []
    for match in _WORD.finditer(text):
        noun = match[1]
        if noun is None:
            if not match[0].isupper():  # "IT" is a name.
                found.append(Anaphor(*match.span(), _PRONOUNS[match[0].lower()]))
        elif noun in _ORGANISATIONS or noun in _PLACES:
            found.append(Anaphor(match.start(), match.end(1), "place" if noun in _PLACES else "organisation"))
        elif described.get(noun, len(text)) <= match.start():
            found.append(Anaphor(match.start(), match.end(1), "thing"))
    return found
