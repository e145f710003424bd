"""The guard that the shipped calibrations get, on the real embedder."""

import pytest

from scripts.fit_calibrations import OTHER_CASE_SHARE, guarded, held_out_outputs, mismatched
from semantic_scorer.backends.engine import Runtime
from semantic_scorer.calibrating.checks import check_labels, of_kind, verdicts_of
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.profiles import choose_calibration, with_thresholds


@pytest.fixture(scope="module")
def labelled():
    return held_out_outputs()[::6]


def test_a_lax_threshold_is_raised_until_other_cases_earn_little(labelled):
    lax = with_thresholds(choose_calibration("cosine"), 0.1, 0.1)
    models = CachedModels(lax.pipeline, Runtime())
    checks = of_kind(check_labels(models, mismatched(labelled)), "bullet")
    raised = guarded(lax, models, labelled)
    assert verdicts_of(checks, lax.bullet, "cosine").mean() > 0.2
    assert verdicts_of(checks, raised.bullet, "cosine").mean() == pytest.approx(
        OTHER_CASE_SHARE, abs=0.01
    )
    assert raised.assumption == lax.assumption
    assert "raised from 0.1" in raised.notes[0]


def test_a_threshold_that_is_high_enough_stays(labelled):
    high = with_thresholds(choose_calibration("cosine"), 0.9, 0.9)
    assert guarded(high, CachedModels(high.pipeline, Runtime()), labelled) == high
