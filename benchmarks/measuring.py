"""Run a command, and measure its wall time and the peak memory of all its processes together."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from threading import Event
from typing import TypeVar

import psutil

SEEDSET = (sys.executable, "-m", "seedset")
#: Seconds between readings of memory. Listing a process's descendants costs more, and is done at every tenth.
INTERVAL = 0.025

T = TypeVar("T")


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    peak_mb: float

    @property
    def rows(self) -> list[dict]:
        """The output as JSON Lines."""
        return [json.loads(line) for line in self.output.split("\n") if line]


def measure(*command: object, **options) -> Measured:
    """Run `command` to its end, with `options` for Popen, such as `env`. A failure raises with what it said."""
    words, pipe, started = list(map(str, command)), subprocess.PIPE, time.perf_counter()
    with subprocess.Popen(words, stdout=pipe, stderr=pipe, encoding="utf-8", **options) as process:
        (output, errors, ended), peak = with_peak(process.pid, lambda: (*process.communicate(), time.perf_counter()))
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {process.returncode}:\n{errors[-2000:]}")
    return Measured(output, ended - started, peak)


def with_peak(pid: int, work: Callable[[], T]) -> tuple[T, float]:
    """What `work` returns, and the most MB that a process and its children held meanwhile."""
    ended = Event()
    with ThreadPoolExecutor(1) as thread:
        peak = thread.submit(_peak_bytes, psutil.Process(pid), ended)
        try:
            result = work()
        finally:
            ended.set()
    return result, peak.result() / 1e6


def _peak_bytes(root: psutil.Process, ended: Event) -> int:
    """Resident memory, summed over the tree. Its processes map the same libraries, so those pages count once."""
    peak, tree = 0, [root]
    for tick in count():
        own, mapped = 0, 0
        with suppress(psutil.NoSuchProcess):
            tree = tree if tick % 10 else [root, *root.children(recursive=True)]
        for process in tree:
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                shared = getattr(memory, "shared", 0)  # Only Linux tells.
                own, mapped = own + memory.rss - shared, max(mapped, shared)
        peak = max(peak, own + mapped)
        if ended.wait(INTERVAL):
            break
    return peak
