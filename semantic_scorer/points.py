"""Match any rationale against a list of points, in one call and with no files."""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, overload

from semantic_scorer.decisions import CARD_LABELS
from semantic_scorer.errors import InputError
from semantic_scorer.records import (
    KINDS,
    MODES,
    Case,
    Kind,
    Match,
    Mode,
    Prediction,
    SemanticMatch,
    StrictMatch,
)
from semantic_scorer.scoring import Scorer

_scorer = lru_cache(maxsize=4)(Scorer)
# A scorer has one connection to the cache, and callers may be threads.
_lock = threading.Lock()


@overload
def match_points(
    rationale: str,
    points: Iterable[str],
    *,
    kind: Kind = ...,
    scenario: str = ...,
    mode: Literal["semantic"] = ...,
    **options: Any,
) -> Sequence[SemanticMatch]: ...


@overload
def match_points(
    rationale: str,
    points: Iterable[str],
    *,
    kind: Kind = ...,
    scenario: str = ...,
    mode: Literal["strict"],
    **options: Any,
) -> Sequence[StrictMatch]: ...


def match_points(
    rationale: str,
    points: Iterable[str],
    *,
    kind: Kind = "bullet",
    scenario: str = "",
    mode: Mode = "semantic",
    **options: Any,
) -> Sequence[Match]:
    """Whether the rationale makes each point, and where: a match per point, in their order.

    `scenario` is the text that the rationale is about. It lets the matcher tell a point that is
    made from one that is only copied. `options` are `Scorer`'s. Models stay loaded between calls.
    """
    if kind not in KINDS:
        raise InputError(f"The kind must be bullet or assumption, not {kind}.")
    if mode not in MODES:
        raise InputError(f"The mode must be strict or semantic, not {mode}.")
    texts = tuple(points)
    if isinstance(points, str) or not all(isinstance(t, str) and t.strip() for t in texts):
        raise InputError("The points must be a list of texts, none of them empty.")
    bullets, assumptions = (texts, ()) if kind == "bullet" else ((), texts)
    case = Case("rationale", CARD_LABELS[0], bullets, assumptions, initial_state=scenario)
    with _lock:
        scorer = _scorer(mode=mode, **options)
        [result] = scorer.results([case], [Prediction(case.case_id, rationale)])
    grade = result.grade(mode)
    if grade is None:
        raise InputError(f"The rationale was not scored: {result.error}")
    return grade.bullets + grade.assumptions
