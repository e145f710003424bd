"""Recognise labels on which agreement would mislead: seen in fitting, or not picked at random."""

import logging
from collections.abc import Callable, Iterable, Sequence

from semantic_scorer.calibration import Calibration
from semantic_scorer.case_sets import scenario_hash
from semantic_scorer.hashing import digest
from semantic_scorer.locations import shipped
from semantic_scorer.parsing.words import words
from semantic_scorer.records import Labelled

_log = logging.getLogger(__name__)


def case_hashes(labelled: Iterable[Labelled]) -> set[str]:
    return {scenario_hash(item.case) for item in labelled if item.case}


def answer_hashes(labelled: Iterable[Labelled]) -> set[str]:
    """A hash of each answer with its case or, for a pair, with its reference."""
    return {
        digest([asked, words(item.text)])
        for item in labelled
        for asked in case_hashes([item]) or [words(point.text) for point, _ in item.marks]
    }


def fitted_on(calibration: Calibration) -> Callable[[Labelled], bool]:
    """A test of whether the calibration was fitted on that very answer."""
    known = frozenset(calibration.fitted_answers)
    return lambda item: not known.isdisjoint(answer_hashes([item]))


def trained_on(calibration: Calibration) -> Callable[[Labelled], bool]:
    """A test of whether one of the pipeline's adapters was trained on that answer's case."""
    known = frozenset[str]().union(*map(_training_cases, _adapters(calibration)))
    return lambda item: not known.isdisjoint(case_hashes([item]))


def cautions(labelled: Sequence[Labelled], calibration: Calibration) -> list[str]:
    """Why agreement with these labels may not carry over to other answers. Each is also logged."""
    answers, fitted = len(labelled), fitted_on(calibration)
    found = []
    seen = frozenset(calibration.fitted_cases)
    if count := sum(fitted(item) or bool(case_hashes([item]) & seen) for item in labelled):
        found.append(
            f"{count} of the {answers} labelled answers overlap the cases or pairs that "
            f"{calibration.name} was fitted on, so its agreement is optimistic."
        )
    for adapter in _adapters(calibration):
        trained = _training_cases(adapter)
        if count := sum(bool(case_hashes([item]) & trained) for item in labelled):
            found.append(
                f"{count} of the {answers} labelled answers overlap the cases that the adapter "
                f"{adapter} was trained on, so even held-out agreement is optimistic."
            )
    if count := sum(item.selection == "informative" for item in labelled):
        found.append(
            f"{count} of the {answers} labelled answers were picked as informative, not at random. "
            "They are the hard ones, so agreement on a whole run is likely to be higher."
        )
    for caution in found:
        _log.warning("%s", caution)
    return found


def _adapters(calibration: Calibration) -> list[str]:
    return [model.adapter for model in calibration.pipeline.models if model.adapter]


def _training_cases(adapter: str) -> frozenset[str]:
    path = shipped(f"models/{adapter}.cases.txt")
    return frozenset(path.read_text(encoding="utf-8").split() if path.is_file() else ())
