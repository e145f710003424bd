"""How far the score itself lies from the score that a grader's labels give."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from semantic_scorer.calibrating.agreement import FEWEST_CASES
from semantic_scorer.calibrating.checks import Check, Checked
from semantic_scorer.decisions import label_key
from semantic_scorer.intervals import interval
from semantic_scorer.parsing.words import words
from semantic_scorer.records import KINDS, Case
from semantic_scorer.rubric import Weights
from semantic_scorer.writing.documents import SCORE_PLACES

_LENGTHS = ("under 25 words", "25 to 74 words", "75 words or more")
_LIMITS = (25, 75)


@dataclass(frozen=True, slots=True)
class ScoreError:
    """The scorer's score minus the grader's, averaged within a case and then over cases."""

    n: int
    signed: float
    signed_ci95: tuple[float, float] | None
    absolute: float


def score_errors(
    answers: Iterable[Checked], verdict: Callable[[Check], bool], weights: Weights
) -> dict[str, ScoreError]:
    """The error on `all` fully labelled outputs, and by the length of their rationale."""
    errors: dict[str, list[tuple[str, float]]] = {name: [] for name in ("all", *_LENGTHS)}
    for checked in answers:
        case = checked.labelled.case
        if case is None or None in checked.labelled.labels:
            continue
        given = _score(checked, case, verdict, weights)
        error = given - _score(checked, case, lambda check: check.label, weights)
        length = sum(len(words(statement.text)) for statement in checked.answer.statements)
        for name in ("all", _LENGTHS[bisect(_LIMITS, length)]):
            errors[name].append((case.case_id, error))
    # Both scores have the same decision, so this is the most by which they can differ.
    most = weights.coverage + weights.penalty
    return {name: _summarise(found, most) for name, found in errors.items() if found}


def _score(
    checked: Checked, case: Case, verdict: Callable[[Check], bool], weights: Weights
) -> float:
    correct = label_key(checked.answer.decision or "") == label_key(case.expected_decision)
    covered, asserted = ([verdict(c) for c in checked.checks if c.point.kind == k] for k in KINDS)
    return weights.score(correct, covered, asserted)


def _summarise(errors: Sequence[tuple[str, float]], most: float) -> ScoreError:
    by_case = defaultdict(list)
    for case_id, error in errors:
        by_case[case_id].append(error)
    signed = [fmean(found) for found in by_case.values()]
    absolute = fmean(fmean(map(abs, found)) for found in by_case.values())
    low, high = interval(signed, (-most, most)).round(SCORE_PLACES).tolist()
    return ScoreError(
        n=len(errors),
        signed=round(fmean(signed), SCORE_PLACES),
        signed_ci95=(low, high) if len(signed) >= FEWEST_CASES else None,
        absolute=round(absolute, SCORE_PLACES),
    )
