"""Text that has more tokens than a model takes is read in parts, never cut off."""

from collections.abc import Callable, Sequence

import numpy as np

from semantic_scorer.backends.interfaces import Floats


def parts(text: str, fits: Callable[[str], bool]) -> list[str]:
    if len(text) < 2 or fits(text):
        return [text]
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2 + 1, middle + 1)
    cut = space if space > 0 else middle
    return parts(text[:cut], fits) + parts(text[cut:], fits)


def embed_whole(
    texts: Sequence[str], fits: Callable[[str], bool], embed: Callable[[list[str]], Floats]
) -> Floats:
    """Unit vectors, each the direction of the sum over a text's parts."""
    split = [parts(text, fits) for text in texts]
    vectors = embed([part for pieces in split for part in pieces])
    sums = np.add.reduceat(vectors, np.cumsum([0, *map(len, split[:-1])]))
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12), np.float32)
