"""Where models come from: the Hugging Face hub, a user's folder, or this package."""

from functools import cache
from pathlib import Path

from xxhash import xxh3_64

from seedset.errors import SeedsetError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WEIGHTS = Path(__file__).parent / "weights"

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]


@cache
def fetch(name: str) -> Path:
    """The folder of a model, given as a folder or a hub name. The network is used only if it is not here yet."""
    folder = Path(name) if Path(name).is_dir() else _downloaded(name) or _download(name)
    if missing := _missing(folder):
        raise SeedsetError(
            f"The model {name!r} has no {' or '.join(missing)}. "
            "Choose another, or save it to a folder with transformers' save_pretrained and name that folder."
        )
    return folder


def fingerprint(name: str) -> str:
    """Names a model's weights, wherever they are kept, for keying what was computed with them."""
    with (fetch(name) / "model.safetensors").open("rb") as file:
        size, digest = file.seek(0, 2), xxh3_64()
        for offset in range(0, size, size // 256 + 1):
            file.seek(offset)
            digest.update(file.read(256))
    return digest.hexdigest()


def _missing(folder: Path) -> list[str]:
    return [file for file in _FILES if not (folder / file).is_file()]


def _downloaded(name: str) -> Path | None:
    """The model's folder in the hub's cache. Asking the hub's client would import its HTTP library, which is slow."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    if not (main := repository / "refs" / "main").is_file():
        return None
    folder = repository / "snapshots" / main.read_text().strip()
    return None if _missing(folder) else folder


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    wanted = [*_FILES, "tokenizer_config.json", "special_tokens_map.json"]
    try:
        return Path(snapshot_download(name, allow_patterns=wanted))
    except Exception as error:  # The hub's client and its HTTP library share no narrower class.
        raise SeedsetError(
            f"The model {name!r} is not a folder, and could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Check the name and your connection, and run the command again. "
            f"With no connection, run `hf download {name}` on another machine and copy its ~/.cache/huggingface here."
        ) from error
