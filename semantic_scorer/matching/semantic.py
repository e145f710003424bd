"""The semantic matcher."""

from collections.abc import Sequence
from dataclasses import dataclass

from semantic_scorer.calibration import PLACES, Calibration
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.matching.features import Measurement, measure
from semantic_scorer.records import Point, Query, SemanticMatch


@dataclass(frozen=True, slots=True)
class SemanticMatcher:
    models: CachedModels
    calibration: Calibration

    def match(self, queries: Sequence[Query]) -> list[list[SemanticMatch]]:
        return [
            [judge(self.calibration, *pair) for pair in zip(query.points, measured, strict=True)]
            for query, measured in zip(queries, measure(self.models, queries), strict=True)
        ]


def judge(calibration: Calibration, point: Point, measured: Measurement) -> SemanticMatch:
    head = calibration.head(point.kind)
    cosine = round(measured.cosine, PLACES)
    probability = round(head.probability(measured.features), PLACES)
    value = cosine if calibration.pipeline.unit == "cosine" else probability
    matched = measured.evidence is not None and value >= head.threshold
    return SemanticMatch(point.text, matched, measured.evidence, cosine, probability)
