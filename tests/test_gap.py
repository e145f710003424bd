"""The gap between the modes, split into its causes."""

from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer import Prediction, Result, Scorer
from semantic_scorer.gap import split_gap
from semantic_scorer.show import figures
from semantic_scorer.show.terminal import render_summary
from tests.reports import CASE, graded, report_of


@pytest.mark.parametrize(
    ("correct", "strict", "semantic", "points"),
    [
        (True, [1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]),
        (True, [0, 0, 0, 0], [1, 1, 0, 0], [25, 0, 0, 0]),
        (True, [1, 0, 0, 0], [0, 1, 0, 0], [12.5, -12.5, 0, 0]),
        (True, [0, 0, 1, 0], [0, 0, 0, 0], [0, 0, 25, 0]),
        # The penalty applies once.
        (True, [0, 0, 0, 0], [0, 0, 1, 1], [0, 0, 0, -25]),
        (True, [0, 0, 1, 1], [0, 0, 1, 0], [0, 0, 0, 0]),
        (True, [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 25, -25]),
        # No score goes below 0, so a penalty takes only what there is.
        (False, [0, 0, 0, 0], [1, 0, 1, 0], [12.5, 0, 0, -12.5]),
        (False, [0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 12.5, 0]),
    ],
)
def test_points_of_each_cause(correct, strict, semantic, points):
    report = report_of([graded(strict, semantic, correct=correct)])
    assert [step.after - step.before for step in split_gap(report, report.results)] == points


CASES = [replace(CASE, case_id=name, bullets=("a", "b", "c")) for name in "xyz"]
VERDICTS = st.lists(st.booleans(), min_size=5, max_size=5)
RESULTS = st.one_of(
    st.builds(graded, VERDICTS, VERDICTS, case=st.sampled_from(CASES), correct=st.booleans()),
    st.just(Result("x", 0, "error")),
)


@given(st.lists(RESULTS, max_size=12))
def test_the_causes_add_up_exactly(results):
    report = report_of(results, CASES)
    strict, semantic = report.summary.strict.mean, report.summary.semantic.mean
    steps = split_gap(report, report.results)
    assert [step.before for step in steps] + [semantic] == [strict] + [s.after for s in steps]
    shown = [Decimal(figures.change(step.before, step.after)) for step in steps]
    assert sum(shown) == Decimal(figures.score(semantic)) - Decimal(figures.score(strict))
    assert shown[0] >= 0 >= shown[1] and shown[2] >= 0 >= shown[3]


def test_one_mode_has_no_gap():
    report = Scorer(mode="strict").score([CASE], [Prediction("glass", "Glass broke.")])
    assert split_gap(report, report.results) == ()


def test_the_terminal_names_each_cause():
    report = report_of([graded([0, 1, 1, 0], [1, 0, 0, 1])])
    lines = [line.strip() for line in render_summary(report, report.results).splitlines()]
    assert {
        "paraphrase credited: Glass broke",
        "keyword match withdrawn: Damage is permanent",
        "false penalty lifted: Someone replaced it",
        "assumption caught: It healed",
    } <= set(lines)
