"""The steps through the Python API: all on one `Workspace`, in a new process that imports as it goes."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import get_context

from benchmarks.measuring import with_peak
from benchmarks.speed import plan
from benchmarks.speed.plan import LIST, NAME
from seedset import Workspace
from seedset.exports.exporting import FORMATS

STEPS = {
    **dict.fromkeys(["add", "add again"], lambda ws, case: ws.add(case.corpus)),
    "status": lambda ws, case: ws.status(),
    **{step: lambda ws, case, query=query: ws.search(query) for step, query in plan.QUERIES.items()},
    "document": lambda ws, case: ws.document(case.doc),
    "grow": lambda ws, case: ws.grow(LIST, plan.SEEDS),
    **dict.fromkeys(["grow again", "grow after answers"], lambda ws, case: ws.grow(LIST)),
    "accept": lambda ws, case: ws.accept(LIST, plan.MEMBER),
    "reject": lambda ws, case: ws.reject(LIST, plan.STRANGER),
    "lists": lambda ws, case: ws.lists(),
    **dict.fromkeys(["ask", "ask again"], lambda ws, case: ws.ask(NAME)),
    "learn": lambda ws, case: ws.learn(plan.RELATION, plan.EXAMPLES),
    **dict.fromkeys(["extract", "extract again"], lambda ws, case: ws.extract()),
    **{f"export {name}": lambda ws, case, name=name: ws.export(name, case.scratch / name) for name in FORMATS},
    "tag": lambda ws, case: ws.tag(plan.NEW_TEXT * 1000),
    "merge": lambda ws, case: ws.merge(NAME, plan.ALIAS),
    "split": lambda ws, case: ws.split(plan.SHARED_NAME, plan.NAMESAKE, case.doc),
    "decisions": lambda ws, case: ws.decisions(),
    "restore": lambda ws, case: ws.restore(plan.ALIAS),
    "forget": lambda ws, case: ws.forget(LIST, plan.STRANGER),
    "rename": lambda ws, case: ws.rename_list(LIST, "nation"),
    "delete": lambda ws, case: ws.delete_list("nation"),
    "add one file": lambda ws, case: ws.add(case.file("new.txt", plan.NEW_TEXT)),
    "edit one file": lambda ws, case: ws.add(case.file("new.txt", plan.NEW_TEXT * 2)),
    "remove": lambda ws, case: ws.remove(case.scratch / "new.txt"),
}
_opened = cache(Workspace)


def _timed(step, case):
    started = time.perf_counter()
    STEPS[step](_opened(case.workspace), case)
    return time.perf_counter() - started


def _close(case):
    _opened(case.workspace).close()


@contextmanager
def session(case):
    with ProcessPoolExecutor(1, get_context("spawn")) as python:
        pid = python.submit(os.getpid).result()
        yield lambda step: with_peak(pid, lambda: python.submit(_timed, step, case).result())
        python.submit(_close, case).result()
