"""The threshold curves of a fit, as CSV."""

from collections.abc import Sequence
from typing import TextIO

from semantic_scorer.calibrating.agreement import FIGURES
from semantic_scorer.calibrating.validation import Validation
from semantic_scorer.calibration import PLACES
from semantic_scorer.writing.tables import write_rows


def write_curves(kinds: Sequence[Validation], unit: str, file: TextIO) -> None:
    rows = (
        (
            fit.kind,
            unit,
            threshold,
            *(round(float(fit.curve[name][index]), PLACES) for name in FIGURES),
            int(index == fit.chosen),
        )
        for fit in kinds
        for index, threshold in enumerate(fit.thresholds.tolist())
    )
    write_rows(file, ("kind", "unit", "threshold", *FIGURES, "chosen"), rows)
