"""Running a pure function over a stream of shards, in this machine's processes or on a Ray cluster."""

import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

import loky

from seedset.cluster import Start, cluster_workers
from seedset.errors import SeedsetError

Label = TypeVar("Label")
Shard = TypeVar("Shard")
Result = TypeVar("Result")

_SETTINGS = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
_SETTINGS["LOKY_MAX_MEMORY_LEAK_SIZE"] = "1e12"  # Else a worker that loads a model is restarted for it.


def map_shards(
    function: Callable[[Shard], Result],
    shards: Iterable[tuple[Label, Shard]],
    *,
    workers: int | None = None,
    ray: str | None = None,
) -> Generator[tuple[Label, Result], None, None]:
    """Each label with its shard's result, in order, reading only a few shards ahead. Labels stay in this process.

    `function` is importable, or a `partial` of such a function, and may run twice on a shard. Workers outlive a shard,
    so `functools.cache` loads a model once in each. `ray` is a cluster's address. Close the generator to stop them.
    """
    workers, shards = workers or loky.cpu_count(), iter(shards)
    if ray is None:
        shards = chain(ahead := list(islice(shards, 2)), shards)
        if workers == 1 or len(ahead) < 2:
            yield from ((label, function(shard)) for label, shard in shards)
            return
    with _processes(function, workers) if ray is None else cluster_workers(function, ray) as (start, cores):
        running: deque[tuple[Label, Callable[[], Result]]] = deque()
        for label, shard in shards:
            running.append((label, start(shard)))
            if len(running) >= 2 * cores:
                label, result = running.popleft()
                yield label, result()
        yield from ((label, result()) for label, result in running)


@contextmanager
def _processes(function: Callable[[Any], Any], workers: int) -> Iterator[tuple[Start, int]]:
    deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}  # Ctrl-C is for this process.
    pool = loky.ProcessPoolExecutor(workers, timeout=20, env=_SETTINGS, **deaf)
    try:
        yield lambda shard: pool.submit(function, shard).result, workers
    except BrokenExecutor as error:
        raise SeedsetError(
            "A worker was killed, perhaps for lack of memory. Run this again with fewer --workers; it resumes."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
