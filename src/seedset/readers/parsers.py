"""Reading files in processes of their own, so that a parser that hangs, crashes or swells loses one document.

A request and its replies are JSON lines. The process says which part it is in, so that after its death another can
read the file again without that part.
"""

import faulthandler
import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from seedset.readers import limits
from seedset.readers.documents import needs_parser, read_part
from seedset.readers.files import Unreadable, suffix
from seedset.readers.parts import Part
from seedset.readers.records import Document, Found

_SERVE = "import sys, json; sys.path[:] = json.loads(sys.argv[1]); import seedset.readers.parsers as p; p.serve()"
_TIMED_OUT = 1  # how faulthandler's watchdog exits


def read_files(paths: Iterable[Path], workers: int, text_column: str | None = None) -> Generator[Found, None, None]:
    """Each file's documents, in order, with a few files being parsed ahead. Read each to its end before the next."""
    waiting: deque[tuple[Found, _Parser | None]] = deque()
    with ExitStack() as stack:
        idle = [_Parser(text_column) for _ in range(workers)]
        for parser in idle:
            stack.callback(parser.stop)
        for path in paths:
            if needs_parser(suffix(path)):
                waiting.append((idle[-1].read(path), idle.pop()))
            else:
                waiting.append((_read(path, text_column), None))
            while waiting and not (idle and waiting[0][1]):
                found, used = waiting.popleft()
                yield found
                idle += [used] if used else []
        yield from (found for found, _ in waiting)


def _read(path: Path, text_column: str | None, read: Any = read_part) -> Found:
    try:
        part = Part.of_file(path, text_column)
        if not path.is_file():
            raise Unreadable(path, "not a regular file", "Save its text to a file.")
    except Unreadable as problem:
        yield problem
    else:
        yield from read(part)


class _Parser:
    def __init__(self, text_column: str | None) -> None:
        self._text_column = text_column
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, path: Path) -> Found:
        """Parsing starts at once."""
        return self._replies(path, self._ask(path, {}))

    def stop(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        with suppress(OSError):
            process.communicate()
        return process.wait()

    def _ask(self, path: Path, fatal: dict[int, str]) -> IO[bytes]:
        if self._process is None:
            command, pipe = [sys.executable, "-P", "-c", _SERVE, json.dumps(sys.path)], subprocess.PIPE
            env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env)
        assert self._process.stdin and self._process.stdout
        request = [str(path), self._text_column, list(fatal.items()), limits.PARSER_SECONDS, limits.PARSER_BYTES]
        with suppress(BrokenPipeError):  # Its death shows when we read.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        return self._process.stdout

    def _replies(self, path: Path, replies: IO[bytes]) -> Found:
        fatal: dict[int, str] = {}  # by the number of the part, in the order of reading
        delivered = 0
        while True:
            inside, received = [(0, 0)], 0  # each open part, and how many replies came before it
            while (line := replies.readline()).endswith(b"\n"):
                kind, *values = json.loads(line)
                if kind == "end":
                    return
                if kind == "enter":
                    inside.append((values[0], received))
                elif kind == "leave":
                    inside.pop()
                elif (received := received + 1) > delivered:
                    delivered = received
                    yield Document(*values) if kind == "document" else Unreadable(*values)
            assert self._process
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            reason = "took too long" if self.stop() == _TIMED_OUT else "crashed its parser"
            part, delivered = inside[-1]
            if part == 0 or part in fatal:
                yield _fatal(path.as_posix(), reason)
                return
            fatal = {earlier: why for earlier, why in fatal.items() if earlier < part} | {part: reason}
            replies = self._ask(path, fatal)


def _fatal(place: str, reason: str) -> Unreadable:
    return Unreadable(place, reason, "Split it, or save it as text.")


def serve() -> None:
    """Answer requests until the command that started this process ends."""
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints is no reply.
    sys.excepthook = lambda *_: os._exit(_TIMED_OUT + 1)
    sys.setrecursionlimit(5000)  # Old web pages leave hundreds of tags open.
    for line in sys.stdin.buffer:
        path, text_column, fatal, seconds, memory = json.loads(line)
        _cap_memory(memory)
        _Answer(out, dict(fatal), seconds).give(Path(path), text_column)


class _Answer:
    def __init__(self, out: IO[bytes], fatal: dict[int, str], seconds: float) -> None:
        self._out, self._fatal, self._seconds = out, fatal, seconds
        self._parts = 0

    def give(self, path: Path, text_column: str | None) -> None:
        faulthandler.dump_traceback_later(self._seconds, exit=True)
        for item in _read(path, text_column, lambda part: read_part(part, self._inner)):
            if isinstance(item, Document):
                self._send("document", item.id, item.text, item.metadata)
            else:
                self._send("problem", item.place, item.reason, item.remedy)
        self._send("end")
        faulthandler.cancel_dump_traceback_later()

    def _inner(self, part: Part) -> Found:
        self._parts += 1
        if reason := self._fatal.get(self._parts):
            yield _fatal(part.name, reason)
            return
        self._send("enter", self._parts)
        yield from read_part(part, self._inner)
        self._send("leave")

    def _send(self, *reply: Any) -> None:
        """The watchdog is a thread in C, so it ends a parser that holds the interpreter too. Waiting is not timed."""
        faulthandler.cancel_dump_traceback_later()
        self._out.write(json.dumps(reply, default=str).encode() + b"\n")
        self._out.flush()
        faulthandler.dump_traceback_later(self._seconds, exit=True)


def _cap_memory(size: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system can.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1]))
