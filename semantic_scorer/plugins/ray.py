"""Score shards of predictions with Ray Data, which does all the scheduling and retrying."""

import logging
import os
import pickle
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from logging.handlers import BufferingHandler
from typing import Any

from semantic_scorer.backends import hub
from semantic_scorer.errors import InputError, ResourceError, ScorerError
from semantic_scorer.records import Case, Prediction, Result
from semantic_scorer.scoring import Scorer

__all__ = ["RayScorer"]

SHARD = 256

_LOCAL_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this keeps Ray on the loopback address on every system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Even with usage stats off, Ray asks the clouds' metadata addresses where it is running, and
    # has no switch for that. A proxy without a host fails those requests before any socket opens.
    "http_proxy": "http://",
    "no_proxy": "",
}

_log = logging.getLogger(__name__)


class RayScorer(Scorer):
    """A `Scorer` that works on a Ray cluster, with the same options and the same results.

    It uses the cluster that this process is connected to, or the one in `RAY_ADDRESS`. Otherwise
    it starts a local one with `threads` workers, which lasts until the process ends.
    """

    def _graded(
        self, pairs: Iterator[tuple[Case, Prediction]], labels: tuple[str, ...]
    ) -> Iterator[Result]:
        if find_spec("ray") is None:
            raise InputError("Ray is not installed. Install this package with its ray extra.")
        from ray.exceptions import RayError

        shards = iter(lambda: list(islice(pairs, SHARD)), [])
        rows = [{"shard": pickle.dumps(shard)} for shard in shards]
        if not rows:
            return
        backend = self._prepare_models()
        warned: set[str] = set()
        _connect(self._runtime.threads)
        try:
            for row in self._dataset(rows, labels, backend).iter_rows():
                outcome, warnings = pickle.loads(row["outcome"])
                for warning in warnings:
                    if warning not in warned:
                        warned.add(warning)
                        _log.warning("%s", warning)
                if isinstance(outcome, ScorerError):
                    raise outcome
                yield from outcome
        except (RayError, ConnectionError) as error:
            raise _failure(error) from error

    def _prepare_models(self) -> str | None:
        """Download and export once, so that workers on this machine find the models ready."""
        if self._semantic is None:
            return None
        models = self._semantic.models
        if models.backend != "onnx":
            for model in models.pipeline.models:
                hub.folder(model)
        return models.backend

    def _dataset(
        self, rows: list[dict[str, bytes]], labels: tuple[str, ...], backend: str | None
    ) -> Any:
        import ray.data

        dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        dataset.context.print_on_execution_start = False
        gpus = int(backend is not None and self._runtime.device.startswith("cuda"))
        slots = int(ray.cluster_resources().get("GPU" if gpus else "CPU", 0))
        workers = ray.data.ActorPoolStrategy(
            min_size=1, initial_size=max(1, min(slots, len(rows))), max_size=len(rows)
        )
        return dataset.map(
            _Worker,
            fn_constructor_args=(self, labels, backend),
            compute=workers,
            num_cpus=1,
            num_gpus=gpus,
        )


class _Worker:
    """Keeps its models between shards. Errors and warnings travel back with the results."""

    def __init__(self, scorer: Scorer, labels: tuple[str, ...], backend: str | None) -> None:
        scorer._runtime = replace(scorer._runtime, threads=1)
        self._scorer, self._labels, self._backend = scorer, labels, backend

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        log, handler = logging.getLogger("semantic_scorer"), BufferingHandler(SHARD)
        log.addHandler(handler)
        outcome: list[Result] | ScorerError
        try:
            outcome = self._score(pickle.loads(row["shard"]))
        except ScorerError as error:
            outcome = error
        finally:
            log.removeHandler(handler)
        return {"outcome": pickle.dumps((outcome, [r.getMessage() for r in handler.buffer]))}

    def _score(self, shard: list[tuple[Case, Prediction]]) -> list[Result]:
        semantic = self._scorer._semantic
        if semantic and semantic.models.backend != self._backend:
            raise ResourceError(
                f"A Ray worker runs on {semantic.models.backend}, and the report would say "
                f"{self._backend}. Name one back end with --backend."
            )
        return list(Scorer._graded(self._scorer, iter(shard), self._labels))


def _connect(cores: int | None) -> None:
    import ray.data

    if ray.is_initialized():
        return
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if (os.environ.get("RAY_ADDRESS") or "local") == "local":
            _start_local(num_cpus=cores, **quiet)
        else:
            ray.init(**quiet)
    except Exception as error:  # Ray raises a bare one when its processes do not come up.
        raise _failure(error) from error


def _start_local(**options: Any) -> None:
    from unittest.mock import patch

    import ray

    # Ray's processes inherit the environment. This one read the address setting on import.
    with (
        patch.dict(os.environ, _LOCAL_ENVIRONMENT),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
    ):
        ray.init("local", include_dashboard=False, **options)


def _failure(error: Exception) -> ResourceError:
    cause = (str(error).strip() or repr(error)).splitlines()[-1]
    return ResourceError(f"Ray failed: {cause}")
