"""E-mail: a message's subject and body, its attachments, and mailboxes."""

import email
import email.policy
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import HeaderRegistry
from email.message import Message
from functools import partial

from seedset.readers import limits
from seedset.readers.files import Unreadable, decode
from seedset.readers.markup import html_text
from seedset.readers.parts import Part
from seedset.readers.records import Document, document

MAILBOX_LINE = re.compile(rb"From \S.*\d\d:\d\d")
_QUOTED_FROM = re.compile(rb"^>(>*From )")
_HEADERS = ("from", "to", "cc", "date", "subject", "message-id")
# Headers are taken as plain text, because the structured parsers fail on malformed ones.
_POLICY = email.policy.default.clone(header_factory=HeaderRegistry(use_default_map=False), refold_source="none")


def messages(mailbox: Part) -> Iterator[Part]:
    number, message = 1, io.BytesIO()

    def finished() -> Iterator[Part]:
        if data := message.getvalue().strip():
            yield mailbox.inner(f":{number}", partial(io.BytesIO, data), ".eml")

    for line in (line for chunk in mailbox.lines() for line in chunk.splitlines(keepends=True)):
        if MAILBOX_LINE.match(line):
            yield from finished()
            number, message = number + bool(message.getvalue().strip()), io.BytesIO()
        elif message.tell() <= limits.FILE_BYTES:  # Past that, reading the message refuses it.
            message.write(_QUOTED_FROM.sub(rb"\1", line) if line.startswith(b">") else line)
    yield from finished()


def read_message(part: Part) -> Iterator[Document | Unreadable | Part]:
    """The message, and then its attachments."""
    message = email.message_from_bytes(part.read().removeprefix(b"\xef\xbb\xbf"), policy=_POLICY)
    headers = {name: str(message[name]) for name in _HEADERS if name in message}
    texts, attachments = [headers.get("subject", "")], []
    for number, leaf in enumerate(_leaves(message), 1):
        kind, attached = leaf.get_content_type(), leaf.get_content_disposition() == "attachment"
        if kind in ("text/plain", "text/html") and not attached:
            texts.append(_body(leaf, part.name))
        elif kind == "message/rfc822":
            data = b"".join(inner.as_bytes() for inner in leaf.get_payload() if isinstance(inner, Message))
            attachments.append(part.inner(f"/{leaf.get_filename() or number}", partial(io.BytesIO, data), ".eml"))
        elif attached or (leaf.get_filename() and not kind.startswith("image/")):
            attachments.append(part.inner(f"/{leaf.get_filename() or number}", partial(io.BytesIO, _payload(leaf))))
    yield document(part.name, "\n\n".join(text.strip() for text in texts if text.strip()), headers)
    yield from attachments


def _leaves(message: Message) -> Iterator[Message]:
    """Of alternatives, the first that has any text, with the files that the others carry."""
    if message.get_content_maintype() != "multipart" or not message.is_multipart():
        yield message
        return
    told = False
    for child in message.get_payload():
        leaves = list(_leaves(child)) if isinstance(child, Message) else []
        yield from (leaf for leaf in leaves if not told or leaf.get_filename())
        told |= message.get_content_subtype() == "alternative" and any(_payload(leaf).strip() for leaf in leaves)


def _payload(leaf: Message) -> bytes:
    data = leaf.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _body(leaf: Message, place: str) -> str:
    """Mail often names no charset, or the wrong one; and what it calls Latin-1 is Windows-1252."""
    data, charset, text = _payload(leaf), leaf.get_content_charset("utf-8"), None
    with suppress(LookupError, ValueError):
        text = data.decode("cp1252" if charset == "iso-8859-1" else charset)
    text = decode(data, place) if text is None else text
    return html_text(text, place) if leaf.get_content_subtype() == "html" else text
