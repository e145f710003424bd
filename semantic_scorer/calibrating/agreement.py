"""How well verdicts agree with labels.

Every figure is a function of four counts, so whole curves and resamples are cheap.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semantic_scorer.calibrating.checks import Bools, Check, Values, labels_of
from semantic_scorer.calibration import PLACES
from semantic_scorer.intervals import RESAMPLES

FIGURES = ("precision", "recall", "f1", "macro_f1", "kappa")

# Fewer cases than this support neither a held-out figure nor an interval.
FEWEST_CASES = 5


@dataclass(frozen=True, slots=True)
class Agreement:
    """`yes` of the `n` labels are yes, and `matched` of the verdicts. `ci95` resamples cases."""

    n: int
    yes: int
    matched: int
    cases: int
    precision: float
    recall: float
    f1: float
    macro_f1: float
    kappa: float
    ci95: dict[str, tuple[float, float]] | None


def agreement(checks: Sequence[Check], verdicts: Bools) -> Agreement:
    """The figures of some verdicts, pooled over all of the checks."""
    labels = labels_of(checks)
    _, group = np.unique([check.group for check in checks], return_inverse=True)
    cells = (labels & verdicts, ~labels & verdicts, labels & ~verdicts, ~labels & ~verdicts)
    by_case = np.stack([np.bincount(group, weights=cell) for cell in cells], 1, dtype=float)
    pooled = figures(*by_case.sum(axis=0))
    return Agreement(
        n=len(checks),
        yes=int(labels.sum()),
        matched=int(verdicts.sum()),
        cases=len(by_case),
        ci95=_intervals(by_case, pooled) if len(by_case) >= FEWEST_CASES else None,
        **{name: round(float(value), PLACES) for name, value in pooled.items()},
    )


def figures(tp: Values, fp: Values, fn: Values, tn: Values) -> dict[str, Values]:
    """Each of `FIGURES`, as scikit-learn defines it. What would divide by zero is 0."""
    wrong = fp + fn
    f1, f1_of_no = _ratio(2 * tp, 2 * tp + wrong), _ratio(2 * tn, 2 * tn + wrong)
    classes = np.sign(tp + wrong) + np.sign(tn + wrong)
    return {
        "precision": _ratio(tp, tp + fp),
        "recall": _ratio(tp, tp + fn),
        "f1": f1,
        "macro_f1": _ratio(f1 + f1_of_no, classes),
        "kappa": _ratio(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
    }


def _ratio(top: Values, bottom: Values) -> Values:
    return top / np.where(bottom == 0, 1, bottom)


def _intervals(by_case: Values, pooled: dict[str, Values]) -> dict[str, tuple[float, float]]:
    """A Bayesian bootstrap. Jeffreys' half a label in each cell keeps 3 out of 3 uncertain."""
    # Cases with the same counts are interchangeable, so their names and order cannot matter.
    rows, repeats = np.unique(by_case, axis=0, return_counts=True)
    rng = np.random.default_rng(0)
    draws = rng.gamma(repeats, size=(RESAMPLES, len(rows))) @ rows
    draws += rng.gamma(0.5, size=draws.shape)
    intervals = {}
    for name, values in figures(*draws.T).items():
        ends = [*np.quantile(values, [0.025, 0.975]), pooled[name]]
        intervals[name] = (round(float(min(ends)), PLACES), round(float(max(ends)), PLACES))
    return intervals
