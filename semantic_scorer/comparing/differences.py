"""Paired differences between every two reports, in one mode."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from semantic_scorer.comparing.records import Difference, Driver
from semantic_scorer.intervals import NEGLIGIBLE, Floats, holm, interval, is_reliable, p_values

SIGNIFICANCE = 0.05

_DRIVERS = 5


def differences(
    case_ids: Sequence[str], scores: Mapping[str, Floats], best: float
) -> dict[tuple[str, str], Difference]:
    """`scores` has each report's score for each case. The correction is over all the pairs."""
    pairs = list(combinations(scores, 2))
    if not pairs:
        return {}
    gaps = np.array([scores[first] - scores[second] for first, second in pairs])
    gaps[np.abs(gaps) < NEGLIGIBLE] = 0
    p = p_values(gaps)
    rows = zip(pairs, gaps, interval(gaps, (-best, best)).T, p, holm(p), strict=True)
    found = {}
    for (first, second), gap, (low, high), p_value, adjusted in rows:
        mean, reliable = float(gap.mean()), is_reliable(gap.tolist())
        decided = reliable and adjusted < SIGNIFICANCE and not low <= 0 <= high
        found[first, second] = Difference(
            mean=mean,
            ci95=(float(low), float(high)),
            ci95_reliable=reliable,
            p_value=float(p_value),
            p_adjusted=float(adjusted),
            winner=(first if mean > 0 else second) if decided else None,
            better=int(np.sum(gap > 0)),
            worse=int(np.sum(gap < 0)),
            drivers=tuple(
                Driver(
                    case_ids[case],
                    (float(scores[first][case]), float(scores[second][case])),
                    float(gap[case] / len(gap)),
                )
                for case in _drivers(gap)
            ),
        )
    return found


def _drivers(gap: Floats) -> list[int]:
    """The cases that push hardest the way that the mean goes, or either way if it is 0."""
    push = np.abs(gap) if abs(gap.mean()) < NEGLIGIBLE else gap * np.sign(gap.mean())
    # Rounding lets cases that push equally stay in the order of their ids.
    order = np.argsort(-push.round(9), stable=True)[:_DRIVERS]
    return [case for case in order.tolist() if push[case] > 0]
