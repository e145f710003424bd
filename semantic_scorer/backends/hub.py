"""Find a model on disk, and download it the first time."""

import hashlib
import logging
import sys
from pathlib import Path

from semantic_scorer.errors import InputError, ResourceError
from semantic_scorer.pipelines import Model

_SMALL_FILES = ["*.json", "vocab.txt", "merges.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]

_log = logging.getLogger(__name__)


def pin(name: str) -> Model:
    """The model that a user names by hub id or folder, fixed at its present content."""
    if Path(name).is_dir():
        return Model(str(Path(name).resolve()), _hash_folder(Path(name)))
    return Model(name, _snapshot(name, "main").name)


def folder(model: Model) -> Path:
    """The model's files. Once they are on disk, the network is not touched."""
    path = Path(model.name)
    if not path.is_absolute():
        return _snapshot(model.name, model.revision)
    if _hash_folder(path) != model.revision:
        raise InputError(f"{path}: the model is gone or has changed since it was calibrated.")
    return path


def _hash_folder(path: Path) -> str:
    total = hashlib.sha256()
    for file in sorted(path.rglob("*")):
        if file.suffix in {".json", ".txt", ".model", ".safetensors", ".bin"}:
            with file.open("rb") as content:
                total.update(hashlib.file_digest(content, "sha256").digest())
    return total.hexdigest()[:40]


def _snapshot(name: str, revision: str) -> Path:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        # The weights are fetched last, so where they are the rest is too.
        for weights in ("model.safetensors", "pytorch_model.bin"):
            if isinstance(found := try_to_load_from_cache(name, weights, revision=revision), str):
                return Path(found).parent
    except HFValidationError as error:
        raise InputError(f"{name} is neither a folder nor a hub id.") from error
    try:
        return _download(name, revision)
    except Exception as error:  # The hub's errors share no base: HTTP, socket, disk and its own.
        cause = str(error).strip().splitlines()[0] if str(error).strip() else repr(error)
        raise ResourceError(
            f"The model {name} is not on this machine and could not be downloaded ({cause}) "
            f"Fetch it where there is a network: hf download {name} --revision {revision}. "
            "--mode strict needs no model and works now."
        ) from error


def _download(name: str, revision: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    for weights in ("*.safetensors", "*pytorch_model.bin"):
        files = snapshot_download(
            name,
            revision=revision,
            allow_patterns=[*_SMALL_FILES, weights],
            ignore_patterns=_OTHER_RUNTIMES,
            dry_run=True,
        )
        if any(file.filename.endswith(weights[1:]) for file in files):
            break
    size = sum(file.file_size or 0 for file in files if file.will_download)
    _log.info("Downloading %s (%.0f MB). This happens once.", name, size / 1e6)
    for patterns in (_SMALL_FILES, [weights]):
        path = snapshot_download(
            name, revision=revision, allow_patterns=patterns, ignore_patterns=_OTHER_RUNTIMES
        )
    return Path(path)
