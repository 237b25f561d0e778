"""A file, or a file inside another, whose bytes can be read within the limits."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any, Self

from seedset.readers import limits
from seedset.readers.files import DECOMPRESSORS, Unreadable, decode, explained, storable, suffix

_CHUNK = 1 << 20


@dataclass
class _Allowance:
    """How many more bytes a file may unpack to, all its parts together."""

    left: int


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], part: "Part") -> None:
        self._stream, self._part = stream, part

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._part.allowance.left -= len(data)
        if self._part.allowance.left < 0:
            remedy = f"It unpacks to over {limits.UNPACKED_RATIO} times its size. If it is sound, unpack it yourself."
            raise Unreadable(self._part.name, "too large when unpacked", remedy)
        buffer[: len(data)] = data
        return len(data)


@dataclass(frozen=True)
class Part:
    name: str  # `mail.zip/inbox.mbox:3/report.pdf`
    kind: str  # the suffix that tells its format
    opener: Callable[[], IO[bytes]]
    allowance: _Allowance
    depth: int = 0
    packed: bool = False  # whether `opener` unpacks it
    text_column: str | None = None

    @classmethod
    def of_file(cls, path: Path, text_column: str | None = None) -> Self:
        with explained(path):
            allowance = _Allowance(max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * path.stat().st_size))
        return cls(storable(path.as_posix()), suffix(path), lambda: path.open("rb"), allowance, text_column=text_column)

    def inner(self, tail: str, opener: Callable[[], IO[bytes]], kind: str = "", *, packed: bool = False) -> "Part":
        kind = kind or suffix(PurePath(tail))
        return Part(self.name + storable(tail), kind, opener, self.allowance, self.depth + 1, packed, self.text_column)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with explained(self.name), ExitStack() as stack:
            stream = stack.enter_context(self.opener())
            if self.packed:
                stream = io.BufferedReader(_Metered(stream, self))
            if decompress := DECOMPRESSORS.get(PurePath(self.name).suffix.lower()):
                stream = io.BufferedReader(_Metered(stack.enter_context(decompress(stream, "rb")), self), _CHUNK // 16)
            yield stream

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        with self.open() as stream:
            yield stream if stream.seekable() else io.BytesIO(self._whole(stream, limits.FILE_BYTES))

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read(self, limit: int | None = None) -> bytes:
        with self.open() as stream:
            return self._whole(stream, limit or limits.FILE_BYTES)

    def text(self, limit: int | None = None) -> str:
        return decode(self.read(limit), self.name)

    def lines(self) -> Iterator[bytes]:
        with self.open() as stream:
            while line := stream.readline(limits.LINE_BYTES + 1):
                if len(line) > limits.LINE_BYTES:
                    raise Unreadable(self.name, "line too long", f"A line may have {limits.LINE_BYTES:,} bytes.")
                yield line

    def _whole(self, stream: IO[bytes], limit: int) -> bytes:
        data = io.BytesIO()
        while chunk := stream.read(_CHUNK):
            if data.write(chunk) and data.tell() > limit:
                raise Unreadable(self.name, "too large", f"Split it into files of under {limit:,} bytes.")
        return data.getvalue()
