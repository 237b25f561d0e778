"""Whether a sentence only denies, doubts, plans or asks what a validator took it to state.

A cue such as "not", "denied" or "if" reaches to the end of its clause. It cancels a claim whose arguments it stands
between. If it stands before both, it cancels only what a verb says of them, for "Roe did not see her brother Bo" still
tells who her brother is.
"""

import re

from seedset.facts.records import Claim, Mention, Passage

_NEGATION = (
    r"not(?!\s+(?:only|just|until|long|least|guilty)\b|[-\s]for[-\s]profit)(?!.{0,60}\buntil\b)|\w+n['’]t|cannot|never"
    r"|no(?!\.|\s+(?:longer|doubt|fewer|less|more|later)\b)|neither|nor|none|rather\s+than|instead\s+of"
)
_POSSIBILITY = (
    r"(?-i:may|might|could|should|will)(?<!his will)(?<!her will)(?<!the will)"
    r"|would(?!\s+(?:later|eventually|soon|then|also|go\s+on|remain)\b)|(?<!even\s)if|unless|whether|suppose|imagine"
)
_DOUBT = (
    r"den(?:y|ies|ied|ying|ial)|refut\w+|disput(?:es|ed)|doubt(?:s|ed|ful)|rumou?r\w*|speculat\w+|alleg(?:ed|edly|es)"
    r"|false(?:ly)?|untrue|unlikely|myth|hoax|wrongly|mistakenly|incorrectly|erroneously|pretend\w*|supposedly"
    r"|purportedly|(?:dismiss|reject)\w*\s+(?:\w+\s+){0,2}?(?:reports?|claims?|suggestions?)"
    r"|(?:plan|hop|want|wish|intend|aim|seek|sought|tr[yi]|attempt|fail|refus|declin|offer|propos|expect|threaten"
    r"|prepar|promis|agree|hope)(?:e|s|es|ed|d|ing|ned|ning)?\s+to|(?:due|about|likely|poised|set|talks|bid)\s+to"
    r"|consider(?:s|ing|ed(?=\s+\w+ing\b))|(?:planned|proposed|possible|potential|failed|abandoned)(?=\s+\w+\s+(?:of|to|with)\b)"
    r"|(?:almost|nearly)(?=\s+\w+ed\b|\s+bought)|turned\s+down|ruled\s+out"
)
_CUE = re.compile(rf"\b(?:{_NEGATION}|{_POSSIBILITY}|(?P<doubt>{_DOUBT}))\b", re.I | re.S)
# Mentions are blanked out with this, so that "May Roe" and "Leeds, England" hold no cue and no boundary.
_BLANK = "§"
_ASIDE = re.compile(r"\([^()]*\)|,\s+(?:who|whose|which|an?|the|as|however|in\s+fact|aged|§+(?=\s*,))(?!\w)[^,;]*,")
_BOUNDARY = re.compile(
    r"[;:(—]|\b(?:but|yet|who|whose|which|where|when|while|after|before|because|since|although|though|until|so)\b"
    r"|(?<!§)(?:,|\sand\b)|(?:,|\sand)(?!\s+(?:and\s+|or\s+|the\s+)?§+\s*(?:[,.;]|and\b|or\b|in\b|$))",
    re.I,
)
_PREDICATE = re.compile(
    r"\b(?:is|was|are|were|be|been|ha[sd]|have|\w{2,}ed|born|led|bought|buys?|owns?|acquires?|marr(?:y|ies)|die[sd]?|joins?"
    r"|lives?|works?|leads?|runs?|ran|heads|chairs|holds?|held|becomes?|became|takes?|took|wed"
    r"|acquisition|purchase|takeover|marriage)\b"
)
_RETRACTION = re.compile(
    r"[^;]{0,40}?\b(?:(?:is|was|are|were|proved|turned\s+out\s+to\s+be)\s+(?:false|untrue|a\s+myth|a\s+hoax|not\s+true"
    r"|denied|called\s+off|blocked|cancell?ed|abandoned)\s*(?:[.,;]|by\b|in\b|$)|fell\s+through|never\s+(?:happened|took\s+place))"
)


def denied(passage: Passage, claim: Claim) -> bool:
    first, second = _nearest(passage, claim)
    start, end = passage.sentences[second.sentence]
    sentence = passage.text[start:end]
    question = sentence.rstrip("\"'”’) ").endswith("?")
    if not (question or _CUE.search(sentence) or _RETRACTION.match(sentence, second.end - start)):
        return False

    # With the first argument in an earlier sentence, all that comes before the second is between them.
    left, right = max(first.end - start, 0), second.start - start
    text = _blanked(passage, second.sentence, keep=(left - 1, right))
    by_verb = bool(_PREDICATE.search(text, left, right))
    apart = bool(_BOUNDARY.search(text, left, right + 1))
    if question and not apart and (by_verb or re.match(r"\W*(?:is|was|are|were)\s+§", text, re.I)):
        return True
    if by_verb and not apart and _RETRACTION.match(text, second.end - start):
        return True
    for cue in _CUE.finditer(text):
        # Whoever denies a crime, or is alleged to have committed it, still stands charged.
        if cue.end() <= right and not (cue["doubt"] and claim.relation == "charge"):
            boundary = _BOUNDARY.search(text, cue.end())
            if (not boundary or boundary.start() >= right) and (by_verb or cue.start() >= left):
                return True
    return False


def _nearest(passage: Passage, claim: Claim) -> tuple[Mention, Mention]:
    """The claim's mentions in order, the earlier one replaced by its entity's last mention before the other."""
    first, second = sorted((claim.subject, claim.object), key=lambda mention: mention.start)
    between = [
        m for m in passage.mentions if m.entity == first.entity and first.start <= m.start and m.end <= second.start
    ]
    if between and not _is_owner(passage, between[-1], claim):
        first = between[-1]
    return first, second


def _is_owner(passage: Passage, mention: Mention, claim: Claim) -> bool:
    """In "Roe did not die at her home in Leeds", "her" is about the home, and says nothing of the death."""
    owner = passage.spelling(mention).lower() in ("his", "her", "its", "their")
    return owner and claim.relation.endswith(("_of_birth", "_of_death"))


def _blanked(passage: Passage, number: int, keep: tuple[int, int]) -> str:
    """The sentence without its mentions' words, and without the asides that hold neither of the offsets to `keep`."""
    start, end = passage.sentences[number]
    letters = list(passage.text[start:end])
    for mention in passage.mentions:
        if mention.sentence == number and mention.form != "pronoun":
            letters[mention.start - start : mention.end - start] = _BLANK * (mention.end - mention.start)
    return _ASIDE.sub(
        lambda aside: aside[0] if any(aside.start() <= at < aside.end() for at in keep) else " " * len(aside[0]),
        "".join(letters),
    )
