"""What a label says: a relation, perhaps with a direction, or that there is none."""

import re
from collections import Counter
from collections.abc import Sequence

NO_RELATION = "no_relation"

_NONE = {"no_relation", "no relation", "no-relation", "na", "n/a", "none", "other"}
_DIRECTED = re.compile(r"(.*?)\s*\(\s*e([12])\s*,\s*e[12]\s*\)", re.IGNORECASE | re.DOTALL)


def is_none(label: str) -> bool:
    return label.lower() in _NONE


def split_direction(label: str) -> tuple[str, bool | None]:
    """The relation, and whether its subject is the head: True for `r(e1,e2)`, False for `r(e2,e1)`, else None."""
    match = _DIRECTED.fullmatch(label)
    return (match[1], match[2] == "1") if match else (label, None)


def macro_f1(truths: Sequence[str], guesses: Sequence[str]) -> float:
    """The mean F1 of the relations. A relation's two directions count together, but a guess needs the right one."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for (truth, guess), count in Counter(zip(truths, guesses, strict=True)).items():
        right[split_direction(truth)[0]] += 2 * count * (truth == guess)
        for label in (truth, guess):
            if not is_none(label):
                total[split_direction(label)[0]] += count
    return sum(right[name] / total[name] for name in sorted(total)) / max(len(total), 1)
