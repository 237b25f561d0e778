"""The two tables of Sudo et al. 2016 on an open case, each validator alone, and ways to combine the two classifiers.

    python -m benchmarks.naist --data DIR [--angeli-model DIR]
    python -m benchmarks.naist --data DIR --held-back      # how the combination and its threshold were chosen

DIR holds cases/slots-wikipedia/ and training/; docs/naist.md names their sources.
"""

import argparse
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import seedset
from benchmarks.slot_cases import Case, held_back_case, read_case, score
from seedset.facts.asking import background
from seedset.facts.records import Claim, Passage
from seedset.facts.validators import Validator, ValidatorOptions, load_validator
from seedset.facts.validators.naist import COMBINATIONS, NaistValidator

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)


class Remembered:
    """A validator that reads each passage once, however many runs it takes part in."""

    def __init__(self, validator: Validator) -> None:
        self._validator, self.threshold = validator, validator.threshold
        self._claims: dict[tuple, list[Claim]] = {}

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        keys = [(passage.doc, passage.offset, passage.mentions) for passage in passages]
        new = {key: passage for key, passage in zip(keys, passages, strict=True) if key not in self._claims}
        self._claims.update(zip(new, self._validator.validate(list(new.values())), strict=True))
        return [self._claims[key] for key in keys]


class Bench:
    def __init__(self, case: Case, folder: Path) -> None:
        self.case, self.workspace = case, case.workspace(folder)
        self._options = ValidatorOptions(background=cache(lambda: background(self.workspace.db)))
        self._validators: dict[tuple, Remembered] = {}

    def validator(self, method: str, **options: Path) -> Validator:
        if (key := (method, *options.items())) not in self._validators:
            self._validators[key] = Remembered(load_validator(method, replace(self._options, **options)))
        return self._validators[key]

    def naist(self, combination: str | None = None, model: Path | None = None) -> Validator:
        neural = self.validator("pcnn", model=model) if model else self.validator("pcnn")
        return NaistValidator(neural, self.validator("espresso"), *([combination] if combination else []))

    def row(self, name: str, validator: Validator, hops: int = 2, columns: int = 3, **options: object) -> None:
        queries = [query for query in self.case.queries if len(query.slots) <= hops]
        scores = score(self.case, self.workspace.ask_all(queries, method=validator, **options).to_dicts())[:columns]
        print(f"| {name} | " + " | ".join(f"{figure:.3f}" for s in scores for figure in s.figures) + " |", flush=True)

    def sweep(self, name: str, validator: Validator) -> None:
        answers = self.workspace.ask_all(self.case.queries, method=validator, threshold=min(THRESHOLDS)).to_dicts()
        scores = (score(self.case, (a for a in answers if a["confidence"] >= least))[0] for least in THRESHOLDS)
        print(
            f"| {name} | " + " | ".join(f"{s.figures[2]:.3f} ({s.figures[0]:.2f})" for s in scores) + " |", flush=True
        )


def heading(title: str, columns: Sequence[str]) -> None:
    print(f"\n{title}\n\n| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}", flush=True)


def measures(*hops: str) -> list[str]:
    return [f"{hop} {measure}" for hop in hops for measure in ("P", "R", "F1")]


def tables(bench: Bench, angeli: Path, seeds: Path) -> None:
    heading("Table 1: the submitted runs", measures("Hop 0", "Hop 1", "All"))
    bench.row("Run 1 (recall)", bench.naist(), threshold=0, top=3)
    bench.row("Run 2 (fast)", bench.naist(), hops=1, threshold=0, top=3)
    bench.row("Run 3 (precision)", bench.naist(), threshold=(0, 0.55), top=3)
    bench.row("`--method naist`", bench.naist())
    bench.row("The same, with Angeli's PCNN", bench.naist(model=angeli))

    heading("Table 2: the PCNN alone, against RelationFactory's patterns", measures("Hop 0"))
    for name, options in (("Shipped PCNN", {}), ("Angeli's PCNN", {"model": angeli})):
        for aim, least in (("recall", 0.01), ("precision", 0.6)):
            bench.row(f"{name} ({aim})", bench.validator("pcnn", **options), 1, 1, threshold=least)
    bench.row("RelationFactory's patterns", bench.validator("patterns", patterns=seeds), 1, 1)

    heading("Each validator alone", measures("Hop 0", "Hop 1"))
    for method in ("patterns", "espresso", "pcnn"):
        bench.row(f"`{method}`", bench.validator(method), columns=2)
    bench.row("`espresso`, from RelationFactory's patterns", bench.validator("espresso", patterns=seeds), columns=2)

    heading("Ways to combine the two classifiers", measures("Hop 0"))
    for name in COMBINATIONS:
        bench.row(name, bench.naist(name), 1, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--angeli-model", type=Path, help="a PCNN already trained on Angeli's data; else one is trained"
    )
    parser.add_argument("--held-back", action="store_true", help="sweep thresholds on held-back training documents")
    parser.add_argument("--keep", type=Path, help="a folder in which the workspace and the model stay for the next run")
    args = parser.parse_args()
    logging.getLogger("seedset").setLevel(logging.ERROR)

    training = args.data / "training"
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)) / ("held-back" if args.held_back else "case")
        folder.mkdir(parents=True, exist_ok=True)
        if args.held_back:
            bench = Bench(held_back_case(training), folder)
            heading("Hop-0 F1 (and precision) by threshold", list(map(str, THRESHOLDS)))
            for method in ("patterns", "espresso", "pcnn"):
                bench.sweep(f"`{method}`", bench.validator(method))
            for name in COMBINATIONS:
                bench.sweep(name, bench.naist(name))
        else:
            bench = Bench(read_case(args.data / "cases" / "slots-wikipedia"), folder)
            angeli = args.angeli_model or folder / "angeli"
            if not args.angeli_model and not angeli.exists():
                seedset.train(training / "angeli-annotated_sentences.csv.bz2", angeli, method="pcnn", epochs=8)
            tables(bench, angeli, training / "relationfactory-patterns.txt")
        bench.workspace.close()


if __name__ == "__main__":
    main()
