"""Progress of long work: a bar on a terminal or in a notebook, unless a caller listens instead."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

#: Set this to a function of (description, done, total) to receive progress in place of the bar.
listener: ContextVar[Callable[[str, float, float | None], None] | None] = ContextVar("listener", default=None)


@contextmanager
def silenced() -> Iterator[None]:
    """For a part of some work whose whole has the bar."""
    token = listener.set(lambda *_: None)
    try:
        yield
    finally:
        listener.reset(token)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with each amount of work done."""
    if listen := listener.get():
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            listen(description, done, total)

        advance(0)
        yield advance
        return

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)
