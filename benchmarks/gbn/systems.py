"""Every system of the comparison, as a function from seeds to ranked lists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from benchmarks.gbn.baselines import BASELINES, bootstrap
from benchmarks.gbn.cases import STEP, STEPS, Case, Lists
from seedset.lists.gbn.checkpoint import SHIPPED, load_checkpoint
from seedset.lists.gbn.corpus import Corpus
from seedset.lists.gbn.decoder import Examples
from seedset.lists.gbn.encoder import Architecture, GBEncoder, Inputs
from seedset.lists.gbn.features import FeatureSpace, feature_space
from seedset.lists.gbn.finetune import Schedule, finetune
from seedset.lists.gbn.grow import ranked
from seedset.lists.gbn.pretrain import Plan, pretrain
from seedset.lists.gbn.training import seeded
from seedset.lists.graph_growing import GraphGrower
from seedset.models.encoder import load_encoder
from training.gbn import corpora


@dataclass(frozen=True)
class Variant:
    """A GBN with something taken out. With no `plan` it is not pre-trained."""

    architecture: Architecture = field(default_factory=Architecture)
    plan: Plan | None = field(default_factory=Plan)
    schedule: Schedule = field(default_factory=Schedule)
    attention: bool = True
    glove: bool = False


_FROM_SCRATCH = Schedule((20, 10, 10, 10), encoder_rate=1e-3)  # An untrained encoder is given longer to learn.
VARIANTS = {
    "GBN": Variant(),
    "GBN-gs": Variant(Architecture(global_sight=False)),
    "GBN-pt": Variant(plan=None, schedule=_FROM_SCRATCH),
    "GBN-self": Variant(plan=Plan(self_supervised=False)),
    "GBN-sup": Variant(plan=Plan(supervised=False)),
    "GBN-ft": Variant(schedule=Schedule((0,), (0,))),
    "GBN, GloVe": Variant(glove=True),
    "1 layer": Variant(Architecture(layers=1)),
    "2 layers": Variant(Architecture(layers=2)),
    "BootstrapNet": Variant(Architecture(global_sight=False), None, _FROM_SCRATCH, attention=False),
}


class Systems:
    """The encoders that the ablations need are pre-trained on first use, and kept in `folder`."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder = data, folder
        self.default_space = _remembering(feature_space(load_encoder()))

    def prepare(self, name: str, case: Case) -> Callable[[Lists], Lists]:
        if name == "Default":
            return partial(_default, GraphGrower(case.graph, load_encoder()))
        if name in BASELINES:
            return partial(bootstrap, BASELINES[name], case.graph.links, self.default_space.names(case.graph.entities))
        variant = VARIANTS[name]
        space = self.glove_space if variant.glove else self.default_space
        inputs = Inputs.of(case.graph, space, variant.architecture)

        def grow(seeds: Lists) -> Lists:
            if variant.plan:
                encoder = load_checkpoint(self._checkpoint(name, variant, space), space)
            else:
                with seeded(0):
                    encoder = GBEncoder.untrained(variant.architecture, inputs)
            examples = Examples.of(seeds, [[] for _ in seeds], len(case.graph.entities))
            found = finetune(encoder, inputs, examples, STEPS, schedule=variant.schedule, attention=variant.attention)
            return [[row for row, _ in rows] for rows in ranked(found)]

        return grow

    def _checkpoint(self, name: str, variant: Variant, space: FeatureSpace) -> Path:
        if replace(variant, schedule=Schedule()) == Variant():
            return SHIPPED
        if not (path := self.folder / f"{name}.safetensors").exists():
            pretrain(self.corpora, space, path, variant.architecture, variant.plan)
        return path

    @cached_property
    def corpora(self) -> list[Corpus]:
        return corpora(self.data)

    @cached_property
    def glove_space(self) -> FeatureSpace:
        return feature_space(load_encoder(), self.data / "training/glove-50d.txt.xz")


def _default(grower: GraphGrower, seeds: Lists) -> Lists:
    rankings = grower.rank([np.array(rows) for rows in seeds], [np.array([], int) for _ in seeds])
    return [ranking.rows[: STEPS * STEP].tolist() for ranking in rankings]


def _remembering(space: FeatureSpace) -> FeatureSpace:
    """The same space, encoding each graph's names only once."""
    known: dict[tuple[str, ...], np.ndarray] = {}

    def names(texts: Sequence[str]) -> np.ndarray:
        if tuple(texts) not in known:
            known[tuple(texts)] = space.names(texts)
        return known[tuple(texts)]

    return replace(space, names=names)
