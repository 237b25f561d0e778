"""`--method pcnn`: the CNN-based classifier of Sudo et al. 2016, section 4.2.1."""

from seedset.facts.validators import ValidatorOptions
from seedset.facts.validators.trained import ClassifierValidator, load_model
from seedset.models.hub import WEIGHTS

SHIPPED = WEIGHTS / "pcnn.safetensors"


def load(options: ValidatorOptions) -> ClassifierValidator:
    """The shipped PCNN, or in its place the classifier that `--model` names."""
    return load_model(options.model or SHIPPED)
