"""Fit the head and threshold for one kind of point, as far as its labels allow."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from semantic_scorer.calibrating.checks import Check, Values, labels_of, values_of
from semantic_scorer.calibrating.thresholds import Objective, choose_threshold
from semantic_scorer.calibration import Head
from semantic_scorer.errors import InputError

Method = Literal["kept", "threshold", "refitted"]

# A head is refitted only with this many of both yes and no.
FEWEST_OF_A_CLASS = 20

# The spread of the Gaussian prior on a weight, in log odds per standard deviation of its input.
_FREE = 2.0
_HELD = 0.3


def method_for(checks: Sequence[Check]) -> Method:
    """Labels on empty rationales do not count, since no fit could change those verdicts."""
    usable = [check for check in checks if check.measured.features]
    yes = int(labels_of(usable).sum())
    rarer = min(yes, len(usable) - yes)
    if rarer == 0:
        return "kept"
    return "refitted" if rarer >= FEWEST_OF_A_CLASS else "threshold"


def fit_head(checks: Sequence[Check], unit: str, objective: Objective, start: Head | None) -> Head:
    """A head for these labels, which leans on `start` where they say too little."""
    method = method_for(checks)
    if start and method != "refitted":
        if method == "kept":
            return start
        head, current = start, start.threshold
    elif method == "kept":
        raise InputError("A fit from nothing needs both yes and no labels.")
    else:
        head, current = _regress([c for c in checks if c.measured.features], start), None
    values, labels = values_of(checks, head, unit), labels_of(checks)
    return replace(head, threshold=choose_threshold(values, labels, unit, objective, current))


def _regress(checks: Sequence[Check], start: Head | None) -> Head:
    """Logistic regression that may rescale `start` freely, but must earn any other change.

    A few labels thus keep the balance of features that many labels found, while a few hundred
    from another task or a grader who cares about other things overrule it.
    """
    from sklearn.linear_model import LogisticRegression

    features = np.array([check.measured.features for check in checks])
    directions = np.eye(features.shape[1])
    spreads = np.full(len(directions), _HELD if start else _FREE)
    if start:
        directions = np.column_stack([directions, start.weights])
        spreads = np.append(spreads, _FREE)
    deviations: Values = (features @ directions).std(axis=0)
    basis = directions * spreads / np.where(deviations > 1e-6, deviations, np.inf)
    centre = features.mean(axis=0)
    model = LogisticRegression(C=1.0, tol=1e-8, max_iter=1000)
    model.fit((features - centre) @ basis, labels_of(checks))
    weights = basis @ model.coef_[0]
    intercept = float(model.intercept_[0] - centre @ weights)
    return Head(tuple(weights.round(6).tolist()), round(intercept, 6), 0.5)
