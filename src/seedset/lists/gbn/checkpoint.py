"""A pre-trained encoder on disk: safetensors, with its architecture and feature space in the header."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from seedset.errors import SeedsetError
from seedset.lists.gbn.encoder import Architecture, GBEncoder
from seedset.lists.gbn.features import FeatureSpace
from seedset.lists.gbn.training import seeded
from seedset.models.hub import WEIGHTS

SHIPPED = WEIGHTS / "gbn.safetensors"
_FORMAT = "seedset-gbn-1"


class OtherFeatures(SeedsetError):
    """The encoder was trained in another feature space."""


def save_encoder(path: Path, encoder: GBEncoder, space: FeatureSpace) -> None:
    header = {"architecture": asdict(encoder.architecture), "features": space.name, "fingerprint": space.fingerprint}
    write(path, encoder.state_dict(), header)


def load_checkpoint(path: Path | None, space: FeatureSpace) -> GBEncoder:
    """The encoder at `path`, or the shipped one. It is refused unless it was trained on the same features."""
    weights, header = read(path or SHIPPED)
    if "architecture" not in header:
        raise SeedsetError(f"{path} is an unfinished run. Repeat its `seedset pretrain` command to finish it.")
    if header["fingerprint"] != space.fingerprint:
        raise OtherFeatures(
            f"{path or 'The shipped graph encoder'} was pre-trained on the features of {header['features']}, which "
            f"are not those of {space.name}. Make one for them with `seedset pretrain --out FILE` and the same "
            "--vectors or --encoder, then give it as --checkpoint FILE."
        )
    with seeded(0):
        widths = (weights[f"{side}_input.weight"].shape[1] for side in ("entity", "pattern"))
        encoder = GBEncoder(Architecture(**header["architecture"]), *widths)
    encoder.load_state_dict(weights)
    return encoder


def write(path: Path, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    """Replace the file in one step, so that an interruption leaves the old one whole."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(save(dict(tensors), {_FORMAT: json.dumps(header)}))
        draft.replace(path)
    except OSError as error:
        raise SeedsetError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error


def read(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            return {name: file.get_tensor(name) for name in file.keys()}, json.loads((file.metadata() or {})[_FORMAT])  # noqa: SIM118
    except (OSError, SafetensorError, KeyError) as error:
        cause = "is not a graph encoder" if path.exists() else "does not exist"
        raise SeedsetError(f"{path} {cause}. Name a file that `seedset pretrain` wrote.") from error
