import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semantic_scorer.intervals import corrected_interval, holm, interval, is_reliable, p_values

SCALE = (0, 95)
SIMULATIONS, CASES = 2000, 100


def coverage(ends, truth):
    return np.mean((ends[0] <= truth) & (truth <= ends[1]))


@given(st.lists(st.floats(*SCALE), min_size=1, max_size=40))
def test_an_interval_holds_the_mean_stays_on_the_scale_and_ignores_order(values):
    low, high = interval(values, SCALE)
    assert -1e-9 <= low <= np.mean(values) + 1e-9
    assert np.mean(values) - 1e-9 <= high <= 95 + 1e-9
    assert interval(values[::-1], SCALE).tolist() == [low, high]


def test_on_many_cases_it_is_the_textbook_interval():
    values = np.random.default_rng(0).normal(50, 10, 1000)
    margin = 1.96 * values.std() / np.sqrt(len(values))
    expected = [values.mean() - margin, values.mean() + margin]
    assert interval(values, SCALE) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    "population",
    [[0] * 6 + [78] * 20 + [87] * 44 + [95] * 30, [0] * 92 + [70] * 8],
    ids=["a few failures", "a few successes"],
)
def test_skewed_scores_are_covered(population):
    values = np.random.default_rng(0).choice(population, (SIMULATIONS, CASES))
    assert 0.92 <= coverage(interval(values, SCALE), np.mean(population)) <= 0.98


def test_a_correction_is_covered_when_the_labels_often_show_no_error():
    rng, shape = np.random.default_rng(0), (SIMULATIONS, CASES)
    scores, errors = rng.choice([90.0, 95.0], shape), -25.0 * (rng.random(shape) < 0.05)
    labelled = 1.0 * (np.arange(CASES) < 30)
    mean, ends = corrected_interval(
        scores, np.ones(CASES), labelled, errors, bounds=SCALE, verdict=25
    )
    assert mean.mean() == pytest.approx(91.25, abs=0.1)
    assert coverage(ends, 91.25) >= 0.92


@pytest.mark.parametrize(
    ("values", "reliable"),
    [
        ([0, 95] * 15, True),
        ([0, 95] * 14, False),
        ([70] * 40, False),
        ([0.3, 0.1 + 0.2] * 20, False),
    ],
)
def test_reliability(values, reliable):
    assert is_reliable(values) == reliable


@pytest.mark.parametrize(
    ("differences", "exact"),
    [([0, 0, 0], 1), ([5, -5], 1), ([70, 0, 0], 1), ([8, 8, 70], 2 / 8), ([-1] * 6, 2 / 64)],
)
def test_p_values_match_the_exact_test(differences, exact):
    assert p_values(np.array([differences], dtype=float)) == pytest.approx([exact], abs=0.01)


def test_a_clear_difference_survives_any_number_of_comparisons():
    assert holm(p_values(np.ones((600, 30)))).max() < 0.05


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])
