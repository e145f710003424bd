"""The records of a report."""

from dataclasses import dataclass, field

from semantic_scorer.calibration import Calibration
from semantic_scorer.pipelines import Pipeline
from semantic_scorer.records import Case, Mode, Result
from semantic_scorer.rubric import Weights

REPORT_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Thresholds:
    bullet: float
    assumption: float


@dataclass(frozen=True, slots=True)
class CalibrationUsed:
    """Which calibration a run used, and how many of its labels came from whom."""

    name: str
    fingerprint: str
    labelled_by: dict[str, int]
    notes: tuple[str, ...] = ()

    @staticmethod
    def of(fitted: Calibration) -> "CalibrationUsed":
        return CalibrationUsed(fitted.name, fitted.fingerprint, fitted.labelled_by, fitted.notes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """All that a score depends on. What only semantic mode has is `None` in a strict run."""

    name: str
    version: str
    modes: tuple[Mode, ...]
    cases_hash: str
    bundled_cases: bool
    weights: Weights
    strict_share: float
    pipeline: Pipeline | None = None
    backend: str | None = None
    calibration: CalibrationUsed | None = None
    thresholds: Thresholds | None = None

    @property
    def signature(self) -> str:
        parts = [
            f"semantic-scorer:{self.version}",
            f"cases:{self.cases_hash}",
            f"rubric:{self.weights}",
            f"strict-share:{self.strict_share:g}",
            f"pipeline:{self.pipeline or 'strict'}",
        ]
        if self.calibration and self.thresholds:
            parts += [
                f"backend:{self.backend}",
                f"calibration:{self.calibration.name}#{self.calibration.fingerprint}",
                f"thresholds:{self.thresholds.bullet:g}/{self.thresholds.assumption:g}",
            ]
        return "|".join(parts)


@dataclass(frozen=True, slots=True)
class ModeSummary:
    """`mean` counts an unanswered case as 0. The other figures leave it out."""

    mean: float
    mean_answered: float | None
    ci95: tuple[float, float]
    ci95_reliable: bool
    coverage: float | None
    penalty_rate: float | None


@dataclass(frozen=True, slots=True)
class Group:
    """The answered cases that share a risk level or an expected decision."""

    cases: int
    decision_accuracy: float
    strict: float | None
    semantic: float | None


@dataclass(frozen=True, slots=True)
class Baseline:
    """What always giving the commonest decision, with no rationale, would score."""

    decision: str
    mean: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Corrected:
    """The mean that a grader would have given, from their labels on some of the answers.

    `mode` is the one whose mean was corrected. `outputs` and `cases` count what was labelled and
    used, and `left_out` the other labelled answers by reason.
    """

    mode: Mode
    mean: float
    ci95: tuple[float, float]
    ci95_reliable: bool
    outputs: int
    cases: int
    labelled_by: dict[str, int]
    left_out: dict[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """`outputs` counts scored answers. `confusion` maps expected to given decisions, in cases."""

    cases: int
    outputs: int
    missing: int
    errors: int
    unknown: int
    decision_accuracy: float | None
    strict: ModeSummary | None
    semantic: ModeSummary | None
    baseline: Baseline
    by_risk_level: dict[str, Group]
    by_expected_decision: dict[str, Group]
    confusion: dict[str, dict[str, float]]
    flags: dict[str, int] = field(default_factory=dict)
    corrected: Corrected | None = None

    def mode(self, mode: Mode) -> ModeSummary | None:
        return self.strict if mode == "strict" else self.semantic


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """A whole run. It holds the cases too, so it can be compared and drawn with no other file."""

    format: int = REPORT_FORMAT
    signature: str
    run: Run
    summary: Summary
    cases: tuple[Case, ...]
    results: tuple[Result, ...] = ()
