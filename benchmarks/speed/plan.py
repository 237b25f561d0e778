"""What is timed: the steps of one user's session, in order, and which of them a default run leaves out."""

from dataclasses import dataclass
from pathlib import Path

from seedset.exports.exporting import FORMATS

LIST, SEEDS = "country", ("France", "Germany", "Italy")
MEMBER, STRANGER = "Spain", "London"
NAME, ALIAS = "Albert Einstein", "Einstein"
SHARED_NAME, NAMESAKE = "Germany", "Germany (2)"
RELATION, EXAMPLES = "capital", (("France", "Paris"), ("Germany", "Berlin"), ("Italy", "Rome"))
QUERIES = {"search": "Einstein relativity", "search common words": '"of the"', "search a symbol": "€"}
NEW_TEXT = "Odile Varnhagen founded Tessel Instruments in Lyon. It sells barometers in Portugal, Chile and Japan.\n"

#: Each step, and the earlier one without which it would be another job.
STEPS = {
    "add": None,
    "add again": None,
    "open": None,
    "status": None,
    **dict.fromkeys(QUERIES),
    "document": None,
    "complete": None,
    "complete again": "complete",
    "grow": None,
    "grow again": "grow",
    "accept": "grow",
    "reject": "grow",
    "grow after answers": "reject",
    "lists": "grow",
    "ask": None,
    "ask again": "ask",
    "learn": None,
    "extract": "learn",
    "extract again": "extract",
    **{f"export {format}": "grow" for format in FORMATS},
    "tag": "grow",
    "score": "grow",
    "merge": None,
    "split": None,
    "decisions": "merge",
    "restore": "merge",
    "forget": "reject",
    "rename": "grow",
    "delete": "rename",
    "add one file": None,
    "edit one file": "add one file",
    "remove": "add one file",
}
_AT_1GB = ("add", "open", "search", "grow", "grow again", "grow after answers", "ask", "ask again", "add one file")
#: Steps that take long on a large corpus, where a client adds nothing to their time.
_LONG = ("add", "add again", "edit one file", "learn", "export conll", "export docbin")


@dataclass(frozen=True)
class Case:
    """What the steps work on."""

    corpus: Path
    workspace: Path
    scratch: Path
    doc: str  # a document that has `SHARED_NAME`

    def file(self, name, text):
        (path := self.scratch / name).write_text(text, encoding="utf-8")
        return path


def by_default(step, size, interface):
    if size == "1gb":
        return step in _AT_1GB and interface == "command"
    if (step, interface) == ("split", "page"):  # It offers that only for a name with facts in several documents.
        return size in ("100mb", "files")
    if step.startswith("extract"):
        return size == "1mb"
    return step not in _LONG or size == "1mb" or interface == "command"


def with_needs(steps):
    """These steps and those that they need, in order."""
    wanted = set(steps)
    for step, needed in reversed(STEPS.items()):
        if step in wanted:
            wanted.add(needed)
    return [step for step in STEPS if step in wanted]
