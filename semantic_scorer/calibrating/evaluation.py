"""Measure both modes against a grader's labels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from semantic_scorer.calibrating.agreement import Agreement, agreement
from semantic_scorer.calibrating.checks import Check, Checked, count_graders, of_kind
from semantic_scorer.calibrating.overlap import cautions
from semantic_scorer.calibrating.score_error import ScoreError, score_errors
from semantic_scorer.calibration import Calibration
from semantic_scorer.matching.semantic import judge
from semantic_scorer.records import KINDS, Kind, Mode
from semantic_scorer.report import CalibrationUsed, Thresholds
from semantic_scorer.rubric import Weights

EVALUATION_FORMAT = 1

_DISAGREEMENTS = 20


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A label that semantic mode contradicts, and the value that it held against the threshold."""

    group: str
    kind: Kind
    reference: str
    label: bool
    value: float
    evidence: str | None
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    """What `evaluate --out` writes. A kind that has no labels is left out."""

    format: int = EVALUATION_FORMAT
    strict: dict[Kind, Agreement]
    semantic: dict[Kind, Agreement]
    score_error: dict[Mode, dict[str, ScoreError]]
    labelled_by: dict[str, int]
    calibration: CalibrationUsed
    unit: str
    thresholds: Thresholds
    cautions: tuple[str, ...]
    disagreements: tuple[Disagreement, ...]


def evaluate(
    answers: Sequence[Checked],
    calibration: Calibration,
    adjusted: Calibration | None = None,
    weights: Weights | None = None,
) -> Evaluation:
    """Agreement on each kind of point, the error of the score, and the surest mistakes.

    `adjusted` is the calibration with thresholds of the user's own.
    """
    used = adjusted or calibration
    verdicts: dict[Mode, Callable[[Check], bool]] = {
        "strict": lambda check: check.strict,
        "semantic": lambda check: judge(used, check.point, check.measured).matched,
    }
    strict, semantic = (
        {
            kind: agreement(checks, np.array(list(map(verdict, checks))))
            for kind in KINDS
            if (checks := of_kind(answers, kind))
        }
        for verdict in verdicts.values()
    )
    worst = sorted(
        _disagreements(answers, used),
        key=lambda found: -abs(found.value - used.head(found.kind).threshold),
    )
    return Evaluation(
        strict=strict,
        semantic=semantic,
        score_error={
            mode: score_errors(answers, verdict, weights or Weights())
            for mode, verdict in verdicts.items()
        },
        labelled_by=count_graders(answers),
        calibration=CalibrationUsed.of(calibration),
        unit=used.pipeline.unit,
        thresholds=Thresholds(used.bullet.threshold, used.assumption.threshold),
        cautions=tuple(cautions([answer.labelled for answer in answers], calibration)),
        disagreements=tuple(worst[:_DISAGREEMENTS]),
    )


def _disagreements(answers: Sequence[Checked], calibration: Calibration) -> Iterator[Disagreement]:
    by_cosine = calibration.pipeline.unit == "cosine"
    for answer in answers:
        for check in answer.checks:
            match = judge(calibration, check.point, check.measured)
            if match.matched != check.label:
                yield Disagreement(
                    group=check.group,
                    kind=check.point.kind,
                    reference=check.point.text,
                    label=check.label,
                    value=match.cosine if by_cosine else match.probability,
                    evidence=match.evidence.text if match.evidence else None,
                    text=answer.answer.output,
                )
