"""Axes for the macros in `templates/plots.html`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Axis:
    """It runs from its first tick to its last."""

    title: str
    ticks: tuple[float, ...]

    def across(self, value: float) -> str:
        """How far along a value lies, as a CSS or SVG percentage."""
        return f"{100 * self._share(value):.2f}%"

    def down(self, value: float) -> str:
        return f"{100 * (1 - self._share(value)):.2f}%"

    def _share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def axis(title: str, values: Iterable[float]) -> Axis:
    """An axis with a few round ticks that holds all the values."""
    ordered = sorted(values)
    low, high = ordered[0], ordered[-1]
    rough = max(high - low, 1) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return Axis(title, tuple(round(step * tick, 6) for tick in range(first, last + 1)))
