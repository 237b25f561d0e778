"""LDC's newswire and forum files, as plain text in which every offset is TAC's.

TAC counts the raw source from the `<` of the DOC tag, so markup is blanked and never removed.
"""

import html
import re
from collections.abc import Iterator

#: A space that pads a word whose escapes were decoded: `AT&amp;T` reads `AT&T` and four of these.
PADDING = "\u2008"

_START = re.compile(r"<doc(?:\s[^<>]*)?>", re.IGNORECASE)
_END = re.compile(r"</doc\s*>", re.IGNORECASE)
_ID = re.compile(
    r"""<doc\s(?:[^<>]*?\s)?id\s*=\s*["']?\s*([^"'\s<>]+)|<doc[^<>]*>\s*<doc(?:id|no)>\s*([^\s<]+)""", re.I
)
_MARKUP = re.compile(
    r"<(docid|docno|doctype|date_?time|postdate)\b[^<>]*>[^<]*</\1\s*>|<!--[^<]*?-->|</?([a-z]\w*)[^<>]*>",
    re.IGNORECASE,
)
_INLINE = {"a", "img", "b", "i", "u", "em", "strong", "span"}
_ESCAPE = re.compile(r"&#?\w{1,32};")
_ESCAPED_WORD = re.compile(r"(?<!\w)\w*(?:&#?\w{1,32};\w*)+")


def is_ldc(text: str) -> bool:
    """Whether a file opens with an LDC document, perhaps after an XML declaration and a wrapping element."""
    first = _START.search(text, 0, 2000)
    return bool(first and _ID.match(text, first.start()) and not re.sub(r"<[^<>]*>", "", text[: first.start()]).strip())


def split_documents(text: str) -> Iterator[tuple[str, str]]:
    """Each document's id and text. One with no id has an empty one; one that is never closed runs to the next."""
    starts = [match.start() for match in _START.finditer(text)]
    for start, limit in zip(starts, [*starts[1:], len(text)], strict=False):
        end, name = _END.search(text, start, limit), _ID.match(text, start)
        yield (name[1] or name[2] if name else ""), _plain(text[start : end.end() if end else limit])


def _plain(source: str) -> str:
    text = _MARKUP.sub(_blank, source)
    if "&" not in text:
        return text
    text = _ESCAPE.sub(_punctuation, text)
    return _ESCAPED_WORD.sub(lambda word: html.unescape(word[0]).ljust(len(word[0]), PADDING), text)


def _blank(tag: re.Match[str]) -> str:
    """A block's tag leaves an empty line, so that no sentence runs across it."""
    return ("" if (tag[2] or "").lower() in _INLINE else "\n\n").ljust(len(tag[0]))


def _punctuation(escape: re.Match[str]) -> str:
    """A mark that is not inside a word is decoded next to the word that it touches."""
    mark, before, after = (
        html.unescape(escape[0]),
        *(escape.string[at : at + 1] for at in (escape.start() - 1, escape.end())),
    )
    if mark.isalnum() or (before.isalnum() and after.isalnum() and mark in "&'’"):
        return escape[0]
    return mark.rjust(len(escape[0])) if after.isalnum() else mark.ljust(len(escape[0]))
