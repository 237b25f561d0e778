"""`--method naist`: the system of Sudo et al. 2016, a PCNN combined with Espresso.

The paper does not say how it combines them. `benchmarks/naist.py --held-back` compares the ways here.
"""

from collections.abc import Callable, Sequence

from seedset.facts.records import Claim, Passage
from seedset.facts.validators import Validator, ValidatorOptions, espresso, pcnn

#: How the PCNN's confidence and Espresso's become one, and the threshold that was best for it.
COMBINATIONS: dict[str, tuple[Callable[[float, float], float], float]] = {
    "either": (max, 0.85),
    "both": (min, 0.3),
    "mean": (lambda neural, bootstrapped: (neural + bootstrapped) / 2, 0.4),
    "noisy-or": (lambda neural, bootstrapped: 1 - (1 - neural) * (1 - bootstrapped), 0.85),
}


class NaistValidator:
    def __init__(self, neural: Validator, bootstrapped: Validator, combination: str = "noisy-or") -> None:
        self._validators = neural, bootstrapped
        self._combine, self.threshold = COMBINATIONS[combination]

    def validate(self, passages: Sequence[Passage]) -> list[list[Claim]]:
        verdicts = zip(*(validator.validate(passages) for validator in self._validators), strict=True)
        return [self._combined(*claims) for claims in verdicts]

    def _combined(self, *claims: list[Claim]) -> list[Claim]:
        neural, bootstrapped = ({(c.subject, c.object, c.relation): c.confidence for c in found} for found in claims)
        combined = {
            key: self._combine(neural.get(key, 0.0), bootstrapped.get(key, 0.0)) for key in neural | bootstrapped
        }
        return [Claim(*key, confidence) for key, confidence in combined.items() if confidence]


def load(options: ValidatorOptions) -> NaistValidator:
    return NaistValidator(pcnn.load(options), espresso.load(options))
