"""Read a case set."""

import difflib
import logging
from collections.abc import Sequence
from dataclasses import replace

from semantic_scorer.decisions import label_key, label_set
from semantic_scorer.errors import InputError
from semantic_scorer.reading.table import Row, read_rows
from semantic_scorer.reading.text import Source
from semantic_scorer.records import Case

_REQUIRED = ("case_id", "expected_decision", "expected_rationale_bullets")

_log = logging.getLogger(__name__)


def read_cases(path: Source) -> list[Case]:
    """The cases in a file with the card's columns, in its order."""
    rows = list(read_rows(path, _REQUIRED))
    if not rows:
        raise InputError(f"{path}:1: the file has a header and no cases.")
    if not any("disallowed_assumptions" in row.fields for row in rows):
        _log.warning("%s: no disallowed_assumptions column, so nothing is penalised.", path)
    seen: dict[str, Row] = {}
    for row in rows:
        for name in ("case_id", "expected_decision"):
            if not row.text(name):
                raise row.error(f"{name} is empty.")
        first = seen.setdefault(row.text("case_id"), row)
        if first is not row:
            raise row.error(f"duplicate case id {row.text('case_id')}, first at {first.where}.")
    cases = [_case(row) for row in rows]
    labels = {label_key(label): label for label in label_set(cases)}
    _warn_of_typos(path, list(labels.values()))
    return [replace(c, expected_decision=labels[label_key(c.expected_decision)]) for c in cases]


def _case(row: Row) -> Case:
    return Case(
        case_id=row.text("case_id"),
        expected_decision=row.text("expected_decision"),
        bullets=_points(row.text("expected_rationale_bullets")),
        assumptions=_points(row.text("disallowed_assumptions")),
        initial_state=row.text("initial_state"),
        event_sequence=row.text("event_sequence"),
        time_progression=row.text("time_progression"),
        model_claim=row.text("model_claim"),
        temporal_failure=row.text("temporal_failure"),
        risk_level=row.text("risk_level").lower(),
    )


def _points(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, (piece.strip() for piece in cell.split("|"))))


def _warn_of_typos(path: Source, labels: Sequence[str]) -> None:
    for index, label in enumerate(labels):
        earlier = {label_key(other): other for other in labels[:index]}
        for key in difflib.get_close_matches(label_key(label), earlier, n=1, cutoff=0.85):
            _log.warning("%s: the decision %s looks like a typo of %s.", path, label, earlier[key])
