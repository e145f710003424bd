"""Correct a run's mean toward a grader's labels, by prediction-powered inference."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np

from semantic_scorer.calibrating.overlap import fitted_on, trained_on
from semantic_scorer.calibration import Calibration
from semantic_scorer.errors import InputError
from semantic_scorer.intervals import RELIABLE_CASES, corrected_interval, is_reliable
from semantic_scorer.records import Labelled, Mode, Prediction, Result
from semantic_scorer.report import Corrected
from semantic_scorer.rubric import Weights


class Correction:
    """Takes results one at a time, and keeps only the scorer's error on the labelled ones."""

    def __init__(
        self,
        labels: Iterable[Labelled],
        predictions: Sequence[Prediction],
        calibration: Calibration | None,
        mode: Mode,
        weights: Weights,
    ) -> None:
        self.mode, self._weights = mode, weights
        self._labels: dict[tuple[str, str], list[Labelled]] = defaultdict(list)
        self._left_out: Counter[str] = Counter()
        self._samples: Counter[str] = Counter()
        self._errors: dict[str, list[float]] = defaultdict(list)
        labels = list(labels)
        keys = [_key(item.group, item.text) for item in labels]
        absent = set(keys).difference(
            _key(p.case_id, p.model_output) for p in predictions if p.error is None
        )
        calibrated = calibration and fitted_on(calibration)
        trained = calibration and trained_on(calibration)
        for key, item in zip(keys, labels, strict=True):
            if item.case is None or key in absent:
                self._left_out["not_in_this_run"] += 1
            elif item.selection != "random":
                self._left_out["not_picked_at_random"] += 1
            elif None in item.labels:
                self._left_out["partly_labelled"] += 1
            elif calibrated and calibrated(item):
                self._left_out["used_to_calibrate"] += 1
            elif trained and trained(item):
                self._left_out["used_to_train"] += 1
            else:
                self._labels[key].append(item)
        if not self._labels:
            reasons = "".join(f", {n} {why.replace('_', ' ')}" for why, n in self._left_out.items())
            raise InputError(
                f"--labels: none can correct the mean ({len(labels)} answers{reasons}). It needs "
                "answers from this run that are picked at random, fully labelled and not used to "
                "calibrate or train."
            )

    def add(self, result: Result) -> None:
        grade = result.grade(self.mode)
        if grade is None:
            return
        self._samples[result.case_id] += 1
        if labelled := self._labels.get(_key(result.case_id, result.model_output or "")):
            count, correct = len(grade.bullets), result.decision_correct
            verdicts = ([bool(label) for label in item.labels] for item in labelled)
            graded = fmean(self._weights.score(correct, v[:count], v[count:]) for v in verdicts)
            self._errors[result.case_id].append(graded - grade.score)

    def corrected(self, scores: Mapping[str, float]) -> Corrected:
        """Correct the mean of `scores`, which has one for every case."""
        ids, weights = sorted(scores), self._weights
        samples = np.array([self._samples[case_id] for case_id in ids])
        errors = [self._errors.get(case_id, []) for case_id in ids]
        mean, (low, high) = corrected_interval(
            np.array([scores[case_id] for case_id in ids]),
            np.sign(samples),
            np.array([len(found) for found in errors]) / np.maximum(samples, 1),
            np.array([fmean(found or [0]) for found in errors]),
            bounds=(0, weights.best),
            verdict=max(weights.coverage, weights.penalty),
        )
        graders = Counter(item.labelled_by for items in self._labels.values() for item in items)
        return Corrected(
            mode=self.mode,
            mean=float(mean),
            ci95=(float(low), float(high)),
            ci95_reliable=len(self._errors) >= RELIABLE_CASES and is_reliable([*scores.values()]),
            outputs=sum(map(len, errors)),
            cases=len(self._errors),
            labelled_by=dict(sorted(graders.items())),
            left_out=dict(sorted(self._left_out.items())),
        )


def _key(case_id: str, output: str) -> tuple[str, str]:
    """Spreadsheets change line ends and trim cells, so spacing does not tell answers apart."""
    return case_id, " ".join(output.split())
