"""Run a command, and measure its wall time and the peak memory of all its processes together."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from threading import Event

import psutil

SEEDSET = (sys.executable, "-m", "seedset")
#: Seconds between readings of memory. Listing a process's descendants costs more, and is done at every tenth.
INTERVAL = 0.025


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
    words, ended = list(map(str, command)), Event()
    started = time.perf_counter()
    with (
        subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options) as process,
        ThreadPoolExecutor(1) as thread,
    ):
        peak = thread.submit(peak_bytes, psutil.Process(process.pid), ended)
        try:
            output, errors = process.communicate()
            seconds = time.perf_counter() - started
        finally:
            ended.set()
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {process.returncode}:\n{errors[-2000:]}")
    return Measured(output, seconds, peak.result() / 1e6)


def peak_bytes(root: psutil.Process, ended: Event) -> int:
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
