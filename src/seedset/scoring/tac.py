"""The scores of a TAC KBP 2016 Cold Start slot filling run: SF, LDC-MAX and LDC-MEAN."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from seedset.errors import SeedsetError, log
from seedset.facts.slots import find_slots
from seedset.readers.tac import Assessment, EntryPoint, Response, read_assessments, read_queries, read_run
from seedset.results import Results

#: A question within an entry point: () at hop 0; at hop 1, its parent's equivalence class.
Question = tuple[str, ...]
_WRONG_PARENT: Question = ("",)
_HOPS = {"0": (0,), "1": (1,), "ALL": (0, 1)}


@dataclass(frozen=True, slots=True)
class Score:
    metric: str
    run: str
    hop: str
    precision: float
    recall: float
    f1: float

    def cells(self) -> dict[str, str]:
        figures = {"Prec": self.precision, "Recall": self.recall, "F1": self.f1}
        return {"QID/EC": self.metric, "RunID": self.run, "Hop": self.hop} | {k: f"{v:.4f}" for k, v in figures.items()}


@dataclass
class _Tally:
    single: bool
    known: set[Question] = field(default_factory=set)
    found: set[Question] = field(default_factory=set)
    wrong: int = 0

    @property
    def truth(self) -> int:
        return min(len(self.known), 1) if self.single else len(self.known)

    def add(self, assessment: Assessment) -> None:
        right = assessment.correct and assessment.answer in self.known
        if right and assessment.nominal and assessment.named:
            return
        if right and assessment.answer not in self.found and not (self.single and self.found):
            self.found.add(assessment.answer)
        else:
            self.wrong += 1


Tallies = dict[Question, _Tally]


def score_run(run: str | Path, assessments: str | Path, queries: str | Path) -> Results[Score]:
    """The rows of the official scorer's summary, for a run, LDC's assessments and the LDC queries."""
    points, (name, responses) = read_queries(Path(queries)), read_run(Path(run))
    judged = read_assessments(Path(assessments))
    if not {point.id for point in points} & {one.response.query for one in judged}:
        raise SeedsetError(f"{assessments} assesses no query of {queries}. Give the files of one evaluation.")
    tallies = _tally(points, responses, judged)
    groups = defaultdict(list)
    for point in sorted(points, key=lambda point: point.id):
        groups[point.group].append(tallies[point.id])
    every = list(tallies.values())
    best = [max(group, key=lambda entry: _figures(entry.values())[2]) for group in groups.values()]
    metrics = {
        "SF-ALL-Micro": lambda hops: _micro(every, hops),
        "SF-ALL-Macro": lambda hops: _macro([[entry] for entry in every], hops),
        "LDC-MAX-ALL-Micro": lambda hops: _micro(best, hops),
        "LDC-MAX-ALL-Macro": lambda hops: _macro([[entry] for entry in best], hops),
        "LDC-MEAN-ALL-Macro": lambda hops: _macro(groups.values(), hops),
    }
    return Results(Score(metric, name, hop, *of(hops)) for metric, of in metrics.items() for hop, hops in _HOPS.items())


def summary(scores: Sequence[Score]) -> str:
    """The scores, laid out as the official scorer prints them."""
    rows = [list(scores[0].cells()), *(list(score.cells().values()) for score in scores)]
    width = max(len(row[1]) for row in rows)
    lines = [f"{metric:23} {run:{width}} {hop:3} {p:6} {r:6} {f1:6}" for metric, run, hop, p, r, f1 in rows]
    return "\n".join([*lines, "", "*ALL-Macro Prec, Recall and F1 refer to mean-precision, mean-recall and mean-F1."])


def _tally(points: list[EntryPoint], responses: list[Response], judged: list[Assessment]) -> dict[str, Tallies]:
    if bare := [point.id for point in points if not point.slots]:
        raise SeedsetError(f"The query {bare[0]!r} has no <slot0>. Only Cold Start queries can be scored.")
    single = {point.id: [find_slots(slot)[0].single for slot in point.slots] for point in points}
    tallies = _ground_truth(single, judged)
    verdicts = {one.response: one for one in judged}
    parents: dict[str, list[Response]] = defaultdict(list)
    for response in responses:
        if len(single.get(response.query, ())) == 2:
            parents[response.next_query].append(response)
    strays = unassessed = 0
    for response in responses:
        if response.query not in tallies and response.query not in parents:
            strays += 1
            continue
        above = [verdicts[parent] for parent in parents.get(response.query, ()) if parent in verdicts]
        if response not in verdicts or (response.query in parents and not above):
            unassessed += 1
        elif above:
            parent = max(above, key=lambda one: one.correct)
            entry = tallies[parent.response.query]
            question = parent.answer if parent.correct and parent.answer in entry[()].known else _WRONG_PARENT
            entry.setdefault(question, _Tally(single=False)).add(verdicts[response])
        else:
            tallies[response.query][()].add(verdicts[response])
    if strays:
        log.warning("Ignored %d responses whose query is not in the queries, nor made by a hop-0 response.", strays)
    if unassessed:
        log.warning("Ignored %d of %d responses, which were not assessed.", unassessed, len(responses))
    return tallies


def _ground_truth(single: dict[str, list[bool]], judged: list[Assessment]) -> dict[str, Tallies]:
    """Hop 1 has the classes of all right hop-0 answers, whether or not the run found it."""
    tallies: dict[str, Tallies] = {query: {(): _Tally(flags[0])} for query, flags in single.items()}
    for one in sorted((one for one in judged if one.correct and one.answer), key=lambda one: len(one.answer)):
        query = one.response.query if len(one.answer) == 1 else one.response.query.rpartition("_")[0]
        if tally := tallies.get(query, {}).get(one.answer[:-1]):
            tally.known.add(one.answer)
            if len(one.answer) < len(single[query]):
                tallies[query].setdefault(one.answer, _Tally(single[query][1]))
    return tallies


def _figures(tallies: Iterable[_Tally]) -> tuple[float, float, float]:
    right, wrong, truth = map(sum, zip((0, 0, 0), *((len(t.found), t.wrong, t.truth) for t in tallies), strict=True))
    return right / max(right + wrong, 1), right / max(truth, 1), 2 * right / max(right + wrong + truth, 1)


def _micro(entries: Iterable[Tallies], hops: tuple[int, ...]) -> tuple[float, ...]:
    return _figures(tally for entry in entries for question, tally in entry.items() if len(question) in hops)


def _macro(groups: Iterable[list[Tallies]], hops: tuple[int, ...]) -> tuple[float, ...]:
    """The mean, over the questions that have an answer, of each one's mean over its group's entry points."""
    means = []
    for group in groups:
        figures = defaultdict(list)
        for entry in group:
            for question, tally in entry.items():
                if len(question) in hops and tally.truth:
                    figures[question].append(_figures([tally]))
        means += [np.mean(figures[question], axis=0) for question in sorted(figures)]
    return tuple(np.mean(means or [(0.0, 0.0, 0.0)], axis=0).tolist())
