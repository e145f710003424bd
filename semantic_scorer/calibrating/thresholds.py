"""Trace agreement across thresholds, and choose one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from semantic_scorer.calibrating.agreement import figures
from semantic_scorer.calibrating.checks import Bools, Values
from semantic_scorer.calibration import PLACES
from semantic_scorer.errors import InputError

_STEPS = 201


@dataclass(frozen=True, slots=True)
class Objective:
    """The figure to maximise, among the thresholds whose precision reaches `floor`."""

    figure: Literal["macro_f1", "f1", "recall"] = "macro_f1"
    floor: float = 0.0

    @staticmethod
    def parse(text: str) -> "Objective":
        if text in ("macro-f1", "f1"):
            return Objective("f1" if text == "f1" else "macro_f1")
        name, _, floor = text.partition(":")
        if name == "precision" and floor.replace(".", "", 1).isdecimal() and 0 < float(floor) <= 1:
            return Objective("recall", float(floor))
        raise InputError(
            f"An objective is macro-f1, f1, or a floor of up to 1 like precision:0.9, not {text}."
        )

    def __str__(self) -> str:
        if self.floor:
            return f"recall at a precision of {self.floor:g} or more"
        return "F1" if self.figure == "f1" else "macro-F1"


def candidates(values: Values, unit: str) -> Values:
    """Thresholds that span the values, in rising order."""
    scores = _scores(values[np.isfinite(values)], unit)
    steps = np.linspace(scores.min(), scores.max(), _STEPS) if len(scores) else scores
    return np.unique((steps if unit == "cosine" else _logistic(steps)).round(PLACES))


def curve(values: Values, labels: Bools, thresholds: Values) -> dict[str, Values]:
    """Each figure at each threshold, and the `excess` of its share of yeses over the labels'."""
    return _figures((values >= thresholds[:, None]).astype(float), labels)


def choose_threshold(
    values: Values, labels: Bools, unit: str, objective: Objective, current: float | None = None
) -> float:
    """The best threshold, or the `current` one if these labels are served as well by that."""
    thresholds = candidates(values, unit)
    if objective.floor:
        merit = _merit(curve(values, labels, thresholds), objective)
    else:
        merit = _merit(_blurred_curve(values, labels, thresholds, unit), objective)
    tied = thresholds[merit == merit.max()]
    best = float(tied[len(tied) // 2])
    if current is None:
        return best
    before, after = _merit(curve(values, labels, np.array([current, best])), objective)
    return best if after > before else current


def _merit(at: dict[str, Values], objective: Objective) -> Values:
    """The objective's figure. Below the floor it is negative, and better the nearer it comes."""
    if objective.figure == "macro_f1":
        # Thresholds that agree about as well can say yes at very different rates, and the rate is
        # what a score adds up. A share that is off by 0.1 counts as 0.01 of macro-F1.
        return np.asarray(at["macro_f1"] - at["excess"] ** 2)
    shortfall = at["precision"] - objective.floor
    return np.where(shortfall < 0, shortfall, at[objective.figure])


def _blurred_curve(
    values: Values, labels: Bools, thresholds: Values, unit: str
) -> dict[str, Values]:
    """The curve when a value near the threshold counts partly on each side of it.

    The exact curve is flat and jagged near its top, where one label can move its peak a long way.
    The blur narrows as labels accumulate, at the usual rate for a kernel estimate.
    """
    said = np.isfinite(values)
    scores = _scores(values, unit)
    spread = np.mean([scores[said & (labels == label)].std() for label in set(labels[said])])
    width = max(spread, 0.01) * said.sum() ** -0.2
    return _figures(_logistic((scores - _scores(thresholds, unit)[:, None]) / width) * said, labels)


def _figures(matched: Values, labels: Bools) -> dict[str, Values]:
    tp, fp = matched[:, labels].sum(axis=1), matched[:, ~labels].sum(axis=1)
    fn, tn = labels.sum() - tp, (~labels).sum() - fp
    return figures(tp, fp, fn, tn) | {"excess": (fp - fn) / len(labels)}


def _scores(values: Values, unit: str) -> Values:
    """A scale on which equal steps mean about as much: probabilities become log odds."""
    if unit == "cosine":
        return values
    inside = values.clip(10**-PLACES, 1 - 10**-PLACES)
    return np.asarray(np.log(inside / (1 - inside)))


def _logistic(scores: Values) -> Values:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)
