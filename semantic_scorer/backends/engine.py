"""Choose a back end for each model, and load it only when something needs computing."""

import logging
import os
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from semantic_scorer.backends.interfaces import Embedder, Entailer
from semantic_scorer.errors import InputError, ResourceError, ScorerError
from semantic_scorer.locations import cache_folder
from semantic_scorer.pipelines import Model, Pipeline

Backend = Literal["auto", "onnx", "torch"]

# Raise this when the exported graph or its files change.
_EXPORT_VERSION = 1

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Runtime:
    """How models are run. None of it changes what is computed, beyond rounding."""

    backend: Backend = "auto"
    device: str = "cpu"
    threads: int | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if self.backend not in ("auto", "onnx", "torch"):
            raise InputError(f"The back end must be auto, onnx or torch, not {self.backend}.")
        if self.backend == "onnx" and self.device != "cpu":
            raise InputError(f"--device {self.device} needs --backend torch.")
        if self.threads is not None and self.threads < 1:
            raise InputError(f"--threads must be at least 1, not {self.threads}.")


class Engine:
    """A pipeline's models. Creating one exports any that are not exported yet."""

    def __init__(self, pipeline: Pipeline, runtime: Runtime) -> None:
        self._runtime = runtime
        cores: Collection[int] = getattr(os, "sched_getaffinity", lambda _: ())(0)
        self._threads = runtime.threads or len(cores) or os.cpu_count() or 1
        wanted = runtime.backend != "torch" and runtime.device == "cpu"
        self._exports = {
            model: self._exported(model, model is pipeline.embedder) if wanted else None
            for model in pipeline.models
        }

    @property
    def name(self) -> str:
        return "+".join(dict.fromkeys(map(self.backend, self._exports)))

    def backend(self, model: Model) -> str:
        return "onnx" if self._exports[model] else f"torch-{self._runtime.device}"

    def embedder(self, model: Model) -> Embedder:
        if folder := self._exports[model]:
            from semantic_scorer.backends.runtime import OnnxEmbedder

            return OnnxEmbedder(model, folder, self._threads)
        from semantic_scorer.backends import reference

        reference.use_threads(self._runtime.threads)
        return reference.TorchEmbedder(model, self._runtime.device)

    def entailer(self, model: Model) -> Entailer:
        if folder := self._exports[model]:
            from semantic_scorer.backends.runtime import OnnxEntailer

            return OnnxEntailer(model, folder, self._threads)
        from semantic_scorer.backends import reference

        reference.use_threads(self._runtime.threads)
        kind = reference.TorchOnePass if model.adapter else reference.TorchPairs
        return kind(model, self._runtime.device)

    def _exported(self, model: Model, is_embedder: bool) -> Path | None:
        folder = cache_folder() / f"onnx-{_EXPORT_VERSION}" / model.fingerprint
        try:
            if not folder.is_dir():
                _export(model, is_embedder, folder)
        except ScorerError:
            raise
        except Exception as error:  # Whatever stops an export, the model itself still runs.
            cause = " ".join(str(error).split())[:200]
            if self._runtime.backend == "onnx":
                raise ResourceError(f"{model.name} was not exported: {cause}") from error
            _log.warning("%s runs on sentence-transformers, not ONNX: %s", model.name, cause)
            return None
        return folder


def _export(model: Model, is_embedder: bool, folder: Path) -> None:
    from semantic_scorer.backends import hub

    hub.folder(model)  # A missing model is reported before the slow import of torch.
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="unfinished-") as scratch:
        from semantic_scorer.backends.export import export_embedder, export_entailer

        _log.info("Preparing %s for fast scoring. This happens once.", model.name)
        draft = Path(scratch, "export")
        draft.mkdir()
        (export_embedder if is_embedder else export_entailer)(model, draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another process got there first.
                raise
