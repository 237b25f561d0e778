"""Scoring ranked lists against their known members."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING

import numpy as np

from seedset.entities.spellings import fold
from seedset.errors import SeedsetError, log, unknown
from seedset.readers.files import Unreadable, read_jsonl, read_text
from seedset.readers.tables import read_table
from seedset.results import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CUTOFFS = 10, 100, 200  # The first, tenth and twentieth iteration of Yan et al. (2020).

Gold = Mapping[str, Sequence[Sequence[str]]]  # For each list, each member's spellings.


@dataclass(frozen=True, slots=True)
class ListScore:
    """`map` is the mean of the precisions, as in the bootstrapping papers; `average_precision` is that of retrieval."""

    list: str
    precision: dict[int, float]
    map: float
    average_precision: float

    def cells(self) -> dict[str, str]:
        figures = {f"P@{k}": value for k, value in self.precision.items()} | {
            "MAP": self.map,
            "AP": self.average_precision,
        }
        return {"list": self.list} | {name: f"{value:.3f}" for name, value in figures.items()}


@dataclass(frozen=True, slots=True)
class Marks:
    """Whether each place of a list holds a new, right member, and how many members there were to find."""

    hits: list[bool]
    members: int


def score_lists(
    run: Path,
    gold: Path,
    *,
    at: Sequence[int] = (),
    seeds: Path | None = None,
    exact: bool = False,
    plot: Path | None = None,
) -> Results[ListScore]:
    """Score what `grow --json` printed: a row for each list that the gold has too, and last their mean."""
    ranked, members = _read_run(run), read_gold(gold)
    known = {fold(name): name for name in members}
    if absent := sorted(name for name in ranked if fold(name) not in known):
        if len(absent) == len(ranked):
            raise unknown("gold list", absent[0], members)
        log.warning("Not scored, as %s does not have them: %s.", gold, ", ".join(absent))
    given = _by_list((fold(row["list"]), row["term"]) for row in read_table(seeds, ["list", "term"])) if seeds else {}
    marks = {
        name: mark(terms, members[known[fold(name)]], given.get(fold(name), ()), str if exact else fold)
        for name, terms in sorted(ranked.items())
        if name not in absent
    }
    if plot:
        _save_plot(plot, run.stem, list(marks.values()))
    longest = max(len(one.hits) for one in marks.values())
    return scores(marks, sorted(set(at)) or sorted({min(k, longest) for k in CUTOFFS}))


def mark(
    terms: Iterable[str], members: Sequence[Sequence[str]], seeds: Iterable[str], key: Callable[[str], str]
) -> Marks:
    """A seed is a miss, and so is a member that was already given, in any of its spellings."""
    number_of = {key(form): number for number, forms in enumerate(members) for form in forms}
    unfound = set(number_of.values()) - {number_of.get(key(seed)) for seed in seeds}
    total, hits = len(unfound), []
    for term in terms:
        number = number_of.get(key(term), -1)
        hits.append(number in unfound)
        unfound.discard(number)
    return Marks(hits, total)


def scores(marks: Mapping[str, Marks], at: Sequence[int] = CUTOFFS) -> Results[ListScore]:
    """An empty place is a miss. Average precision is over as many members as fit above the last cut-off."""
    rows = Results[ListScore]()
    for name, one in marks.items():
        precision = {k: sum(one.hits[:k]) / k for k in at}
        places = np.flatnonzero(one.hits[: max(at)]) + 1
        average = float((np.arange(1, len(places) + 1) / places).sum()) / max(min(one.members, max(at)), 1)
        rows.append(ListScore(name, precision, mean(precision.values()), average))
    precision = {k: mean(row.precision[k] for row in rows) for k in at}
    rows.append(ListScore("mean", precision, mean(precision.values()), mean(row.average_precision for row in rows)))
    return rows


def throughput_curve(marks: Sequence[Marks], step: int = 10) -> tuple[list[int], list[float]]:
    """After each `step` places of every list: how many entities have been given, and the share that are right."""
    ends = range(step, max(len(one.hits) for one in marks) + step, step)
    given = [sum(len(one.hits[:end]) for one in marks) for end in ends]
    return given, [sum(sum(one.hits[:end]) for one in marks) / count for end, count in zip(ends, given, strict=True)]


def draw_curves(axes: "Axes", runs: Mapping[str, Sequence[Marks]]) -> None:
    """The precision-throughput plot, with a line for each run."""
    lines = [axes.plot(*throughput_curve(marks), marker="o", markersize=3)[0] for marks in runs.values()]
    axes.set(xlabel="Throughput (entities)", ylabel="Precision", ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    legend = axes.legend(lines, list(runs), fontsize="small", loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=4)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _save_plot(path: Path, name: str, marks: Sequence[Marks]) -> None:
    from matplotlib.figure import Figure

    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise SeedsetError(f"The plot {path} has no picture's suffix. End its name with .png, .svg or .pdf.")
    figure = Figure(figsize=(6, 4), layout="constrained")
    draw_curves(figure.subplots(), {name: marks})
    try:
        figure.savefig(path)
    except OSError as error:
        raise SeedsetError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error


def read_gold(path: Path) -> Gold:
    """A table of `list` and `term`, or JSON Lines with `list` and either `term` or all its spellings as `forms`."""
    members: dict[str, list[list[str]]] = defaultdict(list)
    names: dict[str, str] = {}
    if read_text(path).lstrip().startswith("{"):
        rows = [(f"{path}, line {number}", row) for number, row in read_jsonl(path)]
    else:
        rows = [(str(path), row) for row in read_table(path, ["list", "term"])]
    for place, row in rows:
        name, forms = row.get("list"), row.get("forms", [row.get("term")])
        if not (isinstance(name, str) and isinstance(forms, list) and all(isinstance(form, str) for form in forms)):
            raise Unreadable(place, "no list and term", 'Write {"list": "drug", "forms": ["aspirin", "ASA"]}.')
        members[names.setdefault(fold(name), name)].append(forms)
    return dict(members)


def _read_run(path: Path) -> dict[str, list[str]]:
    rows = []
    for number, row in read_jsonl(path):
        name, term, rank = row.get("list"), row.get("term"), row.get("rank", number)
        if not (isinstance(name, str) and isinstance(term, str) and isinstance(rank, int)):
            raise Unreadable(f"{path}, line {number}", "no list, term and rank", "Give what grow prints with --json.")
        rows.append((rank, name, term))
    if not rows:
        raise Unreadable(path, "no terms", "Give what grow prints with --json.")
    return _by_list((name, term) for _, name, term in sorted(rows))


def _by_list(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    terms = defaultdict(list)
    for name, term in pairs:
        terms[name].append(term)
    return dict(terms)
