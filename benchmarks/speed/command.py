"""The steps through the command: each is a process of its own."""

import os
from contextlib import contextmanager

from benchmarks.measuring import SEEDSET, measure
from benchmarks.speed import plan
from benchmarks.speed.plan import LIST, NAME
from seedset.exports.exporting import FORMATS


def _run(case, *words):
    return measure(*SEEDSET, *words, env=os.environ | {"SEEDSET_WORKSPACE": str(case.workspace)})


def _score(case):
    run = case.file("run.jsonl", _run(case, "lists", LIST, "--json").output)
    return "score", run, "--gold", case.file("gold.csv", f"list,term\n{LIST},{plan.MEMBER}\n")


def _learn(case):
    rows = (",".join(pair) for pair in (("subject", "object"), *plan.EXAMPLES))
    return "learn", plan.RELATION, "--examples", case.file("pairs.csv", "\n".join(rows))


#: The command's arguments, or a function of the case that gives them.
STEPS = {
    **dict.fromkeys(["add", "add again"], lambda case: ("add", case.corpus)),
    "open": ("--help",),
    "status": ("status",),
    **{step: ("search", query) for step, query in plan.QUERIES.items()},
    "document": lambda case: ("document", case.doc),
    "grow": ("grow", LIST, *plan.SEEDS),
    **dict.fromkeys(["grow again", "grow after answers"], ("grow", LIST)),
    "accept": ("accept", LIST, plan.MEMBER),
    "reject": ("reject", LIST, plan.STRANGER),
    "lists": ("lists",),
    **dict.fromkeys(["ask", "ask again"], ("ask", NAME)),
    "learn": _learn,
    **dict.fromkeys(["extract", "extract again"], ("extract",)),
    **{f"export {name}": lambda case, name=name: ("export", name, "--out", case.scratch / name) for name in FORMATS},
    "score": _score,
    "merge": ("merge", NAME, plan.ALIAS),
    "split": lambda case: ("split", plan.SHARED_NAME, plan.NAMESAKE, case.doc),
    "decisions": ("decisions",),
    "restore": ("restore", plan.ALIAS),
    "forget": ("forget", LIST, plan.STRANGER),
    "rename": ("rename", LIST, "nation"),
    "delete": ("delete", "nation"),
    "add one file": lambda case: ("add", case.file("new.txt", plan.NEW_TEXT)),
    "edit one file": lambda case: ("add", case.file("new.txt", plan.NEW_TEXT * 2)),
    "remove": lambda case: ("remove", case.scratch / "new.txt"),
}


@contextmanager
def session(case):
    def take(step):
        words = STEPS[step]
        measured = _run(case, *(words(case) if callable(words) else words))
        return measured.seconds, measured.peak_mb

    yield take
