"""A pipeline's models behind the cache, so that nothing is computed twice."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from semantic_scorer.backends.engine import Engine, Runtime
from semantic_scorer.backends.interfaces import Floats, Reading
from semantic_scorer.locations import cache_folder
from semantic_scorer.matching.cache import Cache, key
from semantic_scorer.pipelines import Model, Pipeline
from semantic_scorer.records import Point


class CachedModels:
    """Keys hold one model's fingerprint, so pipelines that share a model share its results."""

    def __init__(self, pipeline: Pipeline, runtime: Runtime) -> None:
        self.pipeline = pipeline
        self._engine = Engine(pipeline, runtime)
        self._embedder, self._entailer = cache(self._engine.embedder), cache(self._engine.entailer)
        self._cache = Cache(cache_folder() / "results.sqlite" if runtime.cache else None)

    @property
    def backend(self) -> str:
        return self._engine.name

    def embed(self, texts: Sequence[str]) -> dict[str, Floats]:
        model = self.pipeline.embedder
        source = self._source(model)
        keys = {text: key(source, text) for text in texts}
        known = self._cache.get(list(keys.values()))
        if new := [text for text in keys if keys[text] not in known]:
            vectors = self._embedder(model).embed(new)
            known |= self._keep([keys[text] for text in new], vectors)
        return {text: known[name] for text, name in keys.items()}

    def entail(self, model: Model, readings: Sequence[Reading]) -> list[Floats]:
        source = self._source(model)
        keys = []
        for reading in readings:
            # A model without an adapter is told neither the kind of point nor what is copied.
            said = key(source, reading.passages if model.adapter else reading.premise)
            keys.append([key(said, model.adapter and p.kind, p.text) for p in reading.points])
        known = self._cache.get([name for names in keys for name in names])
        pending: dict[bytes, Point] = {}
        new = []
        for reading, names in zip(readings, keys, strict=True):
            lacking = {
                name: point
                for name, point in zip(names, reading.points, strict=True)
                if name not in known and name not in pending
            }
            if lacking:
                pending.update(lacking)
                new.append(Reading(reading.passages, tuple(lacking.values())))
        if new:
            known |= self._keep(list(pending), np.concatenate(self._entailer(model).entail(new)))
        return [np.stack([known[name] for name in names]) for names in keys]

    def _source(self, model: Model) -> str:
        return f"{model.fingerprint} {self._engine.backend(model)}"

    def _keep(self, keys: list[bytes], rows: Floats) -> dict[bytes, Floats]:
        values = dict(zip(keys, rows, strict=True))
        self._cache.put(values)
        return values
