"""A calibration: a pipeline, and for each kind of point a head and a threshold."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from semantic_scorer.hashing import digest
from semantic_scorer.pipelines import Pipeline
from semantic_scorer.records import Kind

CALIBRATION_FORMAT = 1

# Reports store cosines and probabilities to this many places, and verdicts compare those.
PLACES = 4


@dataclass(frozen=True, slots=True)
class Head:
    """A logistic model over the pipeline's features, and the value at which a point matches."""

    weights: tuple[float, ...]
    intercept: float
    threshold: float

    def probability(self, features: Sequence[float]) -> float:
        """Zero for an empty rationale, which has no features."""
        if not features:
            return 0.0
        terms = (weight * value for weight, value in zip(self.weights, features, strict=True))
        return (1 + math.tanh((self.intercept + sum(terms)) / 2)) / 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    """`labelled_by` counts the labels behind it by who gave them, and `notes` says how it was fit.

    `fitted_cases` and `fitted_answers` are hashes, which recognise that data and do not reveal it.
    """

    format: int = CALIBRATION_FORMAT
    name: str
    pipeline: Pipeline
    bullet: Head
    assumption: Head
    labelled_by: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    fitted_cases: tuple[str, ...] = ()
    fitted_answers: tuple[str, ...] = ()

    def head(self, kind: Kind) -> Head:
        return self.bullet if kind == "bullet" else self.assumption

    @property
    def fingerprint(self) -> str:
        """A hash of all that decides a verdict."""
        return digest([asdict(part) for part in (self.pipeline, self.bullet, self.assumption)], 8)


def graders(labelled_by: dict[str, int]) -> str:
    return ", ".join(f"{count} by {who}" for who, count in labelled_by.items())
