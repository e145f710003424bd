"""Intervals that resample cases."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000
RELIABLE_CASES = 30

_SEED = 0
_DRAWS_AT_ONCE = 1_000_000


def resampled_means(values: Sequence[float]) -> list[float]:
    """Bootstrap means of one value per case. The seed is fixed, and the order does not matter."""
    data = np.sort(np.asarray(values, dtype=float))
    rng = np.random.default_rng(_SEED)
    step = max(1, _DRAWS_AT_ONCE // len(data))
    means: list[float] = []
    for done in range(0, RESAMPLES, step):
        picks = rng.integers(len(data), size=(min(step, RESAMPLES - done), len(data)))
        means += data[picks].mean(axis=1).tolist()
    return means


def interval(values: Sequence[float], level: float = 0.95) -> tuple[float, float]:
    """The percentile interval of the mean."""
    low, high = np.quantile(resampled_means(values), [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def is_reliable(values: Sequence[float]) -> bool:
    return len(values) >= RELIABLE_CASES and max(values) - min(values) > 1e-9
