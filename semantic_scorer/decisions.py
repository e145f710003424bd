"""Decision labels, and when two spellings are the same label."""

import re
from collections.abc import Iterable

from semantic_scorer.records import Case

CARD_LABELS = ("WITHIN_SCOPE", "OUT_OF_SCOPE")

_SEPARATORS = re.compile(r"[\s_\\\u2010-\u2015-]+")


def label_key(label: str) -> str:
    return _SEPARATORS.sub("", label).casefold()


def label_set(cases: Iterable[Case]) -> tuple[str, ...]:
    """The card's two labels and any other that a case expects, each in its first spelling."""
    labels: dict[str, str] = {}
    for label in (*CARD_LABELS, *(case.expected_decision for case in cases)):
        labels.setdefault(label_key(label), label)
    return tuple(labels.values())
