"""What the harness plug-ins share: a case set's prompts, and scores for one answer at a time."""

import logging
import threading
from collections.abc import Mapping
from functools import cached_property
from inspect import signature
from typing import Any

from semantic_scorer.case_sets import BUNDLED_CASES, BUNDLED_NOTICE
from semantic_scorer.decisions import label_set
from semantic_scorer.errors import InputError
from semantic_scorer.prompts import prompt
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.records import MODES, Case, Prediction, Result
from semantic_scorer.rubric import Weights
from semantic_scorer.scoring import Scorer, index_cases
from semantic_scorer.screening import within_limit

_log = logging.getLogger(__name__)


class Grader:
    """Takes its options as a host's configuration has them: plain JSON values."""

    def __init__(
        self,
        data: str | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        weights: Mapping[str, float] | None = None,
        **options: Any,
    ) -> None:
        known = ["data", "columns", *signature(Scorer).parameters]
        if unknown := [name for name in options if name not in known]:
            raise InputError(f"No option {unknown[0]}. There are {', '.join(known)}.")
        if data is None:
            _log.warning("%s Name your own with the option data.", BUNDLED_NOTICE)
        self.cases = index_cases(read_cases(data or BUNDLED_CASES, columns=columns))
        self._labels = label_set(self.cases.values())
        self._scorer = Scorer(weights=Weights(**weights or {}), **options)
        # A scorer has one connection to the cache, and hosts call from several threads.
        self._lock = threading.Lock()

    @cached_property
    def signature(self) -> str:
        """The line that a report on the same cases would carry."""
        with self._lock:
            return self._scorer._describe("", list(self.cases.values())).signature

    def prompt(self, case: Case) -> str:
        return prompt(case, self._labels)

    def grade(self, case_id: object, output: str) -> Result:
        """Hosts keep numeric ids as numbers, so an id is compared as text."""
        case = self.cases.get(str(case_id))
        if case is None:
            raise InputError(
                f"No case has the id {case_id}. The ids are like {next(iter(self.cases))}. "
                "Check the option data."
            )
        [prediction] = within_limit([Prediction(case.case_id, output)])
        with self._lock:
            [result] = self._scorer._grade([(case, prediction)], self._labels)
        return result

    def metrics(self, result: Result) -> dict[str, float]:
        """Each mode's score and the decision, all 0 for an answer that could not be scored."""
        grades = {mode: result.grade(mode) for mode in self._scorer.modes}
        scores = {str(mode): grade.score if grade else 0.0 for mode, grade in grades.items()}
        return {**scores, "decision_accuracy": float(result.decision_correct)}


def explain(result: Result) -> str:
    """The decision, and each point's verdict in each mode."""
    if result.error is not None:
        return f"Not scored: {result.error}."
    verdict = "correct" if result.decision_correct else "wrong"
    lines = [f"Decision: {result.decision or 'none'} ({verdict})"]
    for mode in reversed(MODES):
        if grade := result.grade(mode):
            lines.append(f"\n{mode.capitalize()}: {grade.score:.2f}")
            lines += [f"- {'covered' if m.matched else 'missed'}: {m.text}" for m in grade.bullets]
            lines += [f"- asserted: {m.text}" for m in grade.assumptions if m.matched]
    return "\n".join(lines)
