"""Measure `ask` and `extract` on a slot filling case, each on a new workspace.

python -m benchmarks.facts --data DIR
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from benchmarks.slot_cases import LABELLED, Case, read_case, score
from seedset.entities.names import same_name, shortens
from seedset.facts.records import Fact


def as_answers(case: Case, facts: list[Fact]) -> Iterator[dict]:
    """The facts that answer the one-hop queries, as a user would look them up by any of a subject's names."""
    cited = defaultdict(list)
    for fact in facts:
        for doc in {span.doc for span in fact.evidence}:
            cited[doc, fact.slot].append(fact)
    for query in (query for query in case.queries if len(query.slots) == 1):
        person = query.type == "per"
        for fact in cited[query.doc, query.slots[0]]:
            names = fact.subject, *fact.aliases
            if any(match(query.name, name, person=person) for name in names for match in (same_name, shortens)):
                yield asdict(fact) | {"query": query.id, "hop": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    case = read_case(parser.parse_args().data / "cases" / "slots-wikipedia")
    size = sum(map(len, case.documents.values())) / 1000
    for verb in ("extract", "ask"):  # The first pays for loading the model.
        with tempfile.TemporaryDirectory() as folder, case.workspace(Path(folder)) as workspace:
            started = time.perf_counter()
            rows = workspace.extract(LABELLED) if verb == "extract" else workspace.ask_all(case.queries)
            seconds = time.perf_counter() - started
        hops = score(case, as_answers(case, rows))[:1] if verb == "extract" else score(case, rows.to_dicts())[:2]
        figures = "  ".join("hop {}: P {:.3f} R {:.3f} F1 {:.3f}".format(n, *hop.figures) for n, hop in enumerate(hops))
        print(f"{verb:8} {seconds:5.1f} s, {size / seconds:4.1f} KB/s  {figures}")


if __name__ == "__main__":
    main()
