"""Intervals and tests that resample cases, with a fixed seed.

Cases lie along an array's last axis, so that one call can serve many samples of the same size.

Scores are skewed: a good model's mean turns on a few failures, and the percentile bootstrap is
too narrow whenever the sample has fewer of them than usual. So these intervals come from the
Bayesian bootstrap, with a fraction of an imaginary case at each end of the scale, as Jeffreys'
interval has for a proportion.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Bounds = tuple[float, float]

RESAMPLES = 2000
RELIABLE_CASES = 30
# Scores closer than this differ only by floating-point error.
NEGLIGIBLE = 1e-9

# How much each imaginary case weighs: at an end of the scale, and as a wrong verdict.
# benchmarks/intervals.py shows what a change does to coverage.
_END_WEIGHT = 0.25
_ERROR_WEIGHT = 0.5
_SEED = 0
_DRAWS_AT_ONCE = 1_000_000


def interval(values: ArrayLike, bounds: Bounds) -> Floats:
    """The 95% interval of the mean of values that lie within `bounds`: its low and high ends.

    The order of the values does not matter. With no variance, both ends are the mean.
    """
    data = np.sort(np.asarray(values, dtype=float))
    rng = np.random.default_rng(_SEED)
    means = [
        _mean(rng, data @ weights, weights.sum(axis=0), bounds)
        for weights in _case_weights(rng, data.shape[-1])
    ]
    mean = data.mean(axis=-1)
    return np.where(np.ptp(data, axis=-1) > NEGLIGIBLE, _ends(means, mean), mean)


def corrected_interval(
    scores: Floats,
    answered: Floats,
    labelled: Floats,
    errors: Floats,
    *,
    bounds: Bounds,
    verdict: float,
) -> tuple[Floats, Floats]:
    """A prediction-powered mean and its 95% interval.

    For each case: its score, whether it was answered (0 or 1), the share of its samples that are
    labelled, and the grader's mean score on those less the scorer's. `verdict` is the most
    that one wrong verdict can cost. Imaginary errors of that size, one each way, keep the
    correction uncertain even when every label agrees with the scorer.
    """
    rng = np.random.default_rng(_SEED)
    # The labelled cases then weigh 1 on average, which is what the imaginary ones are set against.
    labelled = labelled / np.mean(labelled, axis=-1, where=labelled > 0, keepdims=True)
    errors = labelled * errors
    means = []
    for weights in _case_weights(rng, scores.shape[-1]):
        total = weights.sum(axis=0)
        mean = _mean(rng, scores @ weights, total, bounds)
        bias = _mean(rng, errors @ weights, labelled @ weights, (-verdict, verdict), _ERROR_WEIGHT)
        means.append(mean + answered @ weights / total * bias)
    bias = errors.sum(axis=-1) / labelled.sum(axis=-1)
    mean = scores.mean(axis=-1) + answered.mean(axis=-1) * bias
    return np.clip(mean, *bounds), np.clip(_ends(means, mean), *bounds)


def p_values(differences: Floats) -> Floats:
    """For each row of paired differences, the two-sided sign-flip test that their mean is 0."""
    rows, cases = differences.shape
    # Enough flips that the smallest p-value is still small when multiplied by the number of rows.
    flips = max(10_000, 200 * rows)
    rng = np.random.default_rng(_SEED)
    observed = np.abs(differences.sum(axis=1, keepdims=True)) - NEGLIGIBLE
    as_large = np.zeros(rows)
    for size in _batches(flips - 1, max(rows, cases)):
        signs = rng.choice([-1.0, 1.0], size=(cases, size))
        as_large += (np.abs(differences @ signs) >= observed).sum(axis=1)
    return (as_large + 1) / flips


def holm(p: Floats) -> Floats:
    """Holm's adjustment of p-values for the number of tests."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1.0)


def is_reliable(values: Sequence[float]) -> bool:
    return len(values) >= RELIABLE_CASES and max(values) - min(values) > NEGLIGIBLE


def _batches(draws: int, width: int) -> Iterator[int]:
    step = max(1, _DRAWS_AT_ONCE // width)
    return (min(step, draws - done) for done in range(0, draws, step))


def _case_weights(rng: np.random.Generator, cases: int) -> Iterator[Floats]:
    return (rng.standard_exponential((cases, size)) for size in _batches(RESAMPLES, cases))


def _mean(
    rng: np.random.Generator,
    sums: Floats,
    weights: Floats,
    bounds: Bounds,
    each: float = _END_WEIGHT,
) -> Floats:
    """Each resample's mean, once the imaginary cases have joined it."""
    low, high = rng.standard_gamma(each, (2, sums.shape[-1]))
    means: Floats = (sums + low * bounds[0] + high * bounds[1]) / (weights + low + high)
    return means


def _ends(resampled: Sequence[Floats], mean: Floats) -> Floats:
    low, high = np.quantile(np.concatenate(resampled, axis=-1), [0.025, 0.975], axis=-1)
    return np.array([np.minimum(low, mean), np.maximum(high, mean)])
