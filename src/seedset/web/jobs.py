"""Long work runs on threads of its own, so that the page can save answers and show progress meanwhile."""

import logging
import secrets
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from seedset.errors import SeedsetError, log
from seedset.progress import listener
from seedset.workspace import Workspace

_current: ContextVar["Job | None"] = ContextVar("job", default=None)


@dataclass
class Job:
    work: Callable[[Workspace], Any]
    id: str = field(default_factory=secrets.token_hex)
    done: Event = field(default_factory=Event)
    cancelled: bool = False
    progress: tuple[str, float, float | None] | None = None
    notes: list[str] = field(default_factory=list)  # the warnings that the command would print
    result: Any = None
    error: str | None = None

    def run(self, workspace: Workspace) -> None:
        tokens = _current.set(self), listener.set(self._advance)
        try:
            self._advance("", 0, None)
            self.result = self.work(workspace)
        except SeedsetError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("The page's request failed: %r", error)
            self.error = f"Something went wrong in seedset ({error!r}). Your earlier answers are saved."
        finally:
            _current.reset(tokens[0])
            listener.reset(tokens[1])
            self.done.set()

    def _advance(self, description: str, done: float, total: float | None) -> None:
        if self.cancelled:
            raise SeedsetError("Stopped. What was finished is kept.")
        self.progress = description, done, total


class Lane:
    """Runs jobs one after another on one workspace, whose models stay in memory between them."""

    def __init__(self, path: Path) -> None:
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._thread = Thread(target=self._run, args=(path,), daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        self._queue.put(job)

    def close(self) -> None:
        """A job that cannot be cancelled is left to end with the process; its transaction is then rolled back."""
        self._queue.put(None)
        self._thread.join(5)

    def _run(self, path: Path) -> None:
        with Workspace(path) as workspace:
            while job := self._queue.get():
                job.run(workspace)


def _keep_note(record: logging.LogRecord) -> bool:
    if (job := _current.get()) and record.levelno == logging.WARNING:
        job.notes.append(record.getMessage())
    return job is None


log.addFilter(_keep_note)
