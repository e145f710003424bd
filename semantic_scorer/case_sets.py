"""Identify a case set by its content, and check predictions against it."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache

from semantic_scorer.errors import InputError
from semantic_scorer.hashing import digest
from semantic_scorer.locations import shipped
from semantic_scorer.parsing.words import words
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.records import Case, Prediction

BUNDLED_CASES = shipped("data/state_continuity_temporal_coherence_worldmodel.csv")
BUNDLED_NOTICE = "These cases are model-written examples. They are not the original benchmark."

_log = logging.getLogger(__name__)


def cases_hash(cases: Iterable[Case]) -> str:
    """A hash of all that scores depend on, whatever the order of the cases."""
    return digest(
        sorted(
            (c.case_id, c.expected_decision, c.bullets, c.assumptions, c.scenario) for c in cases
        )
    )


def scenario_hash(case: Case) -> str:
    """Recognises a case under another id or rubric. One with no scenario goes by its points."""
    return digest(words(case.scenario or " ".join(case.bullets)))


@cache
def _bundled() -> frozenset[str]:
    return frozenset(map(scenario_hash, read_cases(BUNDLED_CASES)))


def is_bundled(cases: Sequence[Case]) -> bool:
    """Whether most of the scenarios are our examples, wherever the file lies."""
    return 2 * sum(scenario_hash(case) in _bundled() for case in cases) > len(cases)


def count_unknown(cases: Sequence[Case], predictions: Sequence[Prediction], allow: bool) -> int:
    """Count the predictions for no case. If most are, the two files do not belong together."""
    known = {case.case_id for case in cases}
    unknown = [p.case_id for p in predictions if p.case_id not in known]
    if not unknown:
        return 0
    found = f"{len(unknown)} of {len(predictions)} predictions have an id that no case has"
    if 2 * len(unknown) > len(predictions) and not allow:
        answered = {prediction.case_id for prediction in predictions}
        example = next((case for case in cases if case.case_id not in answered), cases[0])
        notice = f"{BUNDLED_NOTICE} " if is_bundled(cases) else ""
        raise InputError(
            f"{found}: the predictions have {unknown[0]}, and the cases have {example.case_id}. "
            f"{notice}Check --data, or pass --allow-unknown to score the rest."
        )
    _log.warning("%s, such as %s. They are left out.", found, unknown[0])
    return len(unknown)
