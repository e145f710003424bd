"""Ranks, and how they move with the thresholds."""

from collections.abc import Sequence

from semantic_scorer.comparing.records import Step, Sweep
from semantic_scorer.comparing.sensitivity import Curve
from semantic_scorer.intervals import NEGLIGIBLE


def ranks(means: Sequence[float]) -> tuple[int, ...]:
    """1 for the highest. Equal means share a rank."""
    return tuple(1 + sum(other - mean > NEGLIGIBLE for other in means) for mean in means)


def sweeps(curves: Sequence[Sequence[Curve]]) -> tuple[Sweep, ...]:
    """Set each report's curves side by side. There are none unless all are on one scale."""
    scales = {tuple((curve.unit, curve.used) for curve in own) for own in curves}
    return tuple(map(_sweep, zip(*curves, strict=True))) if len(scales) == 1 else ()


def _sweep(curves: Sequence[Curve]) -> Sweep:
    first = curves[0]
    columns = zip(first.thresholds, zip(*(c.means for c in curves), strict=True), strict=True)
    steps = tuple(Step(threshold, means, ranks(means)) for threshold, means in columns)
    low = high = now = first.thresholds.index(first.used)
    while low > 0 and steps[low - 1].ranks == steps[now].ranks:
        low -= 1
    while high + 1 < len(steps) and steps[high + 1].ranks == steps[now].ranks:
        high += 1
    stable = steps[low].threshold, steps[high].threshold
    return Sweep(kind=first.kind, unit=first.unit, used=first.used, stable=stable, steps=steps)
