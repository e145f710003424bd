"""How far to trust a fit: cross-validation by case, beside strict and the starting calibration."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semantic_scorer.calibrating.agreement import FEWEST_CASES, Agreement, agreement
from semantic_scorer.calibrating.checks import (
    Bools,
    Check,
    Checked,
    Values,
    labels_of,
    of_kind,
    values_of,
    verdicts_of,
)
from semantic_scorer.calibrating.fit import Objectives
from semantic_scorer.calibrating.heads import fit_head, method_for
from semantic_scorer.calibrating.thresholds import Objective, candidates, curve
from semantic_scorer.calibration import Calibration, Head
from semantic_scorer.records import KINDS, Kind

FOLDS = 5

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Validation:
    """The fit for one kind of point.

    `held_out` is `None` with too few cases, or if nothing was fitted. `probabilities` are held
    out whenever it is there. `values` and `curve` describe the final fit on its own labels.
    """

    kind: Kind
    strict: Agreement
    start: Agreement
    held_out: Agreement | None
    labels: Bools
    probabilities: Values
    values: Values
    thresholds: Values
    curve: dict[str, Values]
    chosen: int  # the index of the fitted threshold


def validate(
    answers: Sequence[Checked], start: Calibration, fitted: Calibration, objectives: Objectives
) -> list[Validation]:
    """A validation for each kind that has labels."""
    return [
        _validate(kind, checks, start, fitted.head(kind), objectives[kind])
        for kind in KINDS
        if (checks := of_kind(answers, kind))
    ]


def cross_validate(
    checks: Sequence[Check], unit: str, objective: Objective, start: Head
) -> tuple[Bools, Values]:
    """Each check's verdict and probability, from a head and threshold that never saw its case."""
    from sklearn.model_selection import GroupKFold

    verdicts, probabilities = np.zeros(len(checks), dtype=bool), np.zeros(len(checks))
    folds = GroupKFold(FOLDS, shuffle=True, random_state=0)
    for seen, unseen in folds.split(verdicts, groups=[check.group for check in checks]):
        head = fit_head([checks[index] for index in seen], unit, objective, start)
        held = [checks[index] for index in unseen]
        verdicts[unseen] = verdicts_of(held, head, unit)
        probabilities[unseen] = values_of(held, head, "probability")
    return verdicts, probabilities


def _validate(
    kind: Kind, checks: Sequence[Check], start: Calibration, head: Head, objective: Objective
) -> Validation:
    unit, labels = start.pipeline.unit, labels_of(checks)
    before = agreement(checks, verdicts_of(checks, start.head(kind), unit))
    held_out, probabilities = None, values_of(checks, head, "probability")
    if before.cases >= FEWEST_CASES and method_for(checks) != "kept":
        verdicts, probabilities = cross_validate(checks, unit, objective, start.head(kind))
        held_out = agreement(checks, verdicts)
    values = values_of(checks, head, unit)
    thresholds = np.union1d(candidates(values, unit), [head.threshold])
    traced, chosen = curve(values, labels, thresholds), int(thresholds.searchsorted(head.threshold))
    if (precision := traced["precision"][chosen]) < objective.floor:
        _log.warning(
            "%ss: no threshold reaches a precision of %g on these labels. This one has %.2f.",
            *(kind.title(), objective.floor, precision),
        )
    return Validation(
        kind=kind,
        strict=agreement(checks, np.array([check.strict for check in checks])),
        start=before,
        held_out=held_out,
        labels=labels,
        probabilities=probabilities,
        values=values,
        thresholds=thresholds,
        curve=traced,
        chosen=chosen,
    )
