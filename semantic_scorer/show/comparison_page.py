"""A comparison as one self-contained page."""

from collections.abc import Iterable

from semantic_scorer.comparing.records import Comparison
from semantic_scorer.records import Case
from semantic_scorer.show import comparison as wording
from semantic_scorer.show import figures
from semantic_scorer.show.axes import axis
from semantic_scorer.show.pages import render_page


def render_comparison_page(comparison: Comparison, cases: Iterable[Case]) -> str:
    """`cases` supplies the claims that are quoted beside the cases that drive a difference."""
    return render_page(
        "comparison",
        comparison=comparison,
        claims={case.case_id: case.model_claim for case in cases},
        wording=wording,
        figures=figures,
        axis=axis,
    )
