"""The page that `calibrate --html` writes. Plots are in shares of their width and height."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from semantic_scorer.calibrating.validation import Validation
from semantic_scorer.calibration import Calibration, graders
from semantic_scorer.show.agreement import counts, fit_notes, fit_rows
from semantic_scorer.show.pages import render_page

_BARS = 20
_RELIABILITY_BINS = 8


def render_calibration_page(
    fitted: Calibration, start: Calibration, kinds: Sequence[Validation], cautions: Sequence[str]
) -> str:
    sections = [
        {
            "kind": fit.kind,
            "counts": counts(fit.kind, fit.strict),
            "rows": fit_rows(fit, fitted, start),
            "notes": list(fit_notes(fit, fitted, start)),
            "held_out": fit.held_out is not None,
            "distribution": _distribution(fit),
            "precision_recall": _precision_recall(fit),
            "reliability": _reliability(fit),
        }
        for fit in kinds
    ]
    return render_page(
        "calibration",
        calibration=fitted,
        graders=graders(fitted.labelled_by),
        cautions=cautions,
        sections=sections,
    )


def _distribution(fit: Validation) -> dict[str, Any]:
    """Each label's own histogram, so that a rare one still shows."""
    yes, no = (
        np.histogram(values.clip(0, 1), _BARS, (0, 1))[0] / max(len(values), 1)
        for values in (fit.values[fit.labels], fit.values[~fit.labels])
    )
    top = np.ceil(max(yes.max(), no.max()) * 10) / 10
    return {
        "top": top,
        "bars": {"no": (no / top).tolist(), "yes": (yes / top).tolist()},
        "threshold": max(0.0, float(fit.thresholds[fit.chosen])),
    }


def _precision_recall(fit: Validation) -> dict[str, Any]:
    points = np.column_stack([fit.curve["recall"], fit.curve["precision"]])
    return {
        "line": points[points[:, 0] > 0].tolist(),
        "chosen": points[fit.chosen].tolist(),
        "strict": (fit.strict.recall, fit.strict.precision),
    }


def _reliability(fit: Validation) -> list[tuple[float, float]]:
    """The mean probability and the share labelled yes, in bins of equal size."""
    from sklearn.calibration import calibration_curve

    bins = int(np.clip(len(fit.labels) // 15, 1, _RELIABILITY_BINS))
    shares, means = calibration_curve(
        fit.labels, fit.probabilities.clip(0, 1), pos_label=True, n_bins=bins, strategy="quantile"
    )
    return list(zip(means.tolist(), shares.tolist(), strict=True))
