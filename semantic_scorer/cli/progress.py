"""A progress bar on stderr, for a person who is waiting."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], total: int) -> Iterable[T]:
    """It appears after a second, and never when stderr is not a terminal."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, total=total, unit=" answers", delay=1, leave=False, smoothing=0)
    return bar
