"""What the models say about each point: the inputs of a calibrated head.

Scoring and calibration both come through here, so they see the same pipeline.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from semantic_scorer.backends.interfaces import Floats, Passage, Reading
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.matching.passages import passages, shorten, windows
from semantic_scorer.parsing.words import keywords, words
from semantic_scorer.pipelines import Model
from semantic_scorer.records import Answer, Point, Query, Span


@dataclass(frozen=True, slots=True)
class Measurement:
    """One point against one rationale. An empty rationale has no features and no evidence."""

    cosine: float = 0.0
    features: tuple[float, ...] = ()
    evidence: Span | None = None


@dataclass(slots=True)
class _Check:
    """A point of one answer, while its features are gathered."""

    point: Point
    cosines: Floats  # with each passage
    window: range  # the passages that support it best
    features: list[float]

    @property
    def closest(self) -> int:
        start, stop = self.window.start, self.window.stop
        return start + int(self.cosines[start:stop].argmax())


@dataclass(frozen=True, slots=True)
class _Rationale:
    answer: Answer
    passages: tuple[Passage, ...]
    checks: list[_Check]


def measure(models: CachedModels, queries: Sequence[Query]) -> list[list[Measurement]]:
    """For each query, a measurement per point, with features as `Pipeline.feature_names` lists."""
    asked = [query for query in queries if query.answer.statements and query.points]
    answers = [shorten(query.answer) for query in asked]
    vectors = models.embed(
        [statement.text for answer in answers for statement in answer.statements]
        + [point.text for query in asked for point in query.points]
    )
    rationales = [_compare(*pair, vectors) for pair in zip(asked, answers, strict=True)]
    for model in models.pipeline.entailers:
        _read_whole(models, model, rationales)
        if not model.adapter:
            _read_closest(models, model, rationales)
    done = (list(_finish(rationale, bool(models.pipeline.entailers))) for rationale in rationales)
    return [
        next(done)
        if query.answer.statements and query.points
        else [Measurement()] * len(query.points)
        for query in queries
    ]


def _compare(query: Query, answer: Answer, vectors: Mapping[str, Floats]) -> _Rationale:
    said = np.stack([vectors[statement.text] for statement in answer.statements])
    checks = [
        _Check(point, (said * vectors[point.text]).sum(axis=1), range(len(said)), [])
        for point in query.points
    ]
    return _Rationale(answer, passages(answer.statements, query.scenario), checks)


def _read_whole(models: CachedModels, model: Model, rationales: Sequence[_Rationale]) -> None:
    """Check every point against every window, and keep the window that entails it most."""
    spans = [list(windows(rationale.passages)) for rationale in rationales]
    readings = [
        Reading(rationale.passages[w.start : w.stop], tuple(c.point for c in rationale.checks))
        for rationale, ranges in zip(rationales, spans, strict=True)
        for w in ranges
    ]
    results = iter(models.entail(model, readings))
    for rationale, ranges in zip(rationales, spans, strict=True):
        by_point = np.stack([next(results) for _ in ranges], axis=1)
        for check, logits in zip(rationale.checks, by_point, strict=True):
            odds = logits[:, 0] - np.logaddexp(logits[:, 1], logits[:, 2])
            best = int(odds.argmax())
            check.window = ranges[best]
            check.features += [float(odds[best])] if model.adapter else _stance(logits[best])


def _read_closest(models: CachedModels, model: Model, rationales: Sequence[_Rationale]) -> None:
    pairs = [(rationale, check) for rationale in rationales for check in rationale.checks]
    readings = [Reading((r.passages[check.closest],), (check.point,)) for r, check in pairs]
    for (_, check), logits in zip(pairs, models.entail(model, readings), strict=True):
        check.features += _stance(logits[0])


def _stance(logits: Floats) -> list[float]:
    entailment, neutral, contradiction = map(float, logits)
    return [entailment - neutral, contradiction - neutral]


def _finish(rationale: _Rationale, with_stance: bool) -> Iterator[Measurement]:
    said = [set(words(passage.text)) for passage in rationale.passages] if with_stance else []
    for check in rationale.checks:
        closest = check.closest
        cosine = float(check.cosines[closest])
        features = [cosine]
        if with_stance:
            wanted = keywords(check.point.text)
            found = sum(any(word in said[index] for index in check.window) for word in wanted)
            features += [found / max(len(wanted), 1), *check.features]
        yield Measurement(cosine, tuple(features), rationale.answer.span(closest, closest))
