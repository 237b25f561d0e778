"""The text of web pages and Word files, with an empty line between paragraphs."""

import re
import zipfile
from functools import partial
from typing import Any

from seedset.readers.files import Unreadable
from seedset.readers.parts import Part

# Set as paragraphs. A table laid out in columns would interleave the sentences of its cells.
_BLOCKS = "article aside caption dd div dt figcaption footer header li main nav section table td th title tr"
_WORD_PARTS = ("word/document.xml", "word/document2.xml", "word/footnotes.xml", "word/endnotes.xml")
_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def html_text(html: str, place: str) -> str:
    from inscriptis.html_engine import Inscriptis
    from lxml import etree
    from lxml.html import HTMLParser

    parser = HTMLParser(encoding="utf-8", huge_tree=True)
    tree = etree.fromstring(html.encode(errors="replace"), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise Unreadable(place, "nested too deeply", "Save it from a browser as text.")
    if tree is None:
        return ""
    etree.strip_elements(tree, "script", "style", "template", "svg", with_tail=False)
    etree.strip_tags(tree, "head", "font")
    for element in tree.iter(*_BLOCKS.split()):
        element.tag = "p"
    lines = (line.strip() for line in Inscriptis(tree).get_text().split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def docx_text(part: Part) -> str:
    """The body, tables, text boxes and notes, as they read with tracked changes accepted."""
    from lxml import etree

    paragraphs = []
    with part.seekable() as stream, zipfile.ZipFile(stream) as archive:
        for name in (name for name in _WORD_PARTS if name in archive.namelist()):
            xml = part.inner(f"/{name}", partial(archive.open, name), packed=True).read()
            tree = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
            etree.strip_elements(tree, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}pPr")
            for paragraph in list(tree.iter("{*}p")):
                inner = {run for box in paragraph.iterdescendants("{*}p") for run in box.iter("{*}r")}
                runs = (run for run in paragraph.iter("{*}r") if run not in inner)
                paragraphs.append("".join(_characters(piece) for run in runs for piece in run.iterchildren("{*}*")))
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())


def _characters(piece: Any) -> str:
    name = piece.tag.rpartition("}")[2]
    return (piece.text or "") if name == "t" else _WORD_MARKS.get(name, "")
