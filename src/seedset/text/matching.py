"""Finding a given term in text."""

import re

import regex

_WORD = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]"


def term_pattern(term: str) -> regex.Pattern[str]:
    """Matches the term as whole words, in any case and across line breaks. `WHO` is not `who`, and `C` is not `C++`."""
    words = (regex.escape(word).replace("’", "'").replace("'", "['’]") for word in term.split())
    case = regex.V1 if re.fullmatch("[A-Z]{1,4}", term) else regex.V1 | regex.IGNORECASE
    body = r"\s+".join(words)
    return regex.compile(rf"(?<!{_WORD}){body}(?!{_WORD}|\+\+|\#(?!\w))", case)
