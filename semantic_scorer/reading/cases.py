"""Read a case set."""

import difflib
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from semantic_scorer.decisions import label_key, label_set
from semantic_scorer.errors import InputError
from semantic_scorer.reading.row import Row, field_key
from semantic_scorer.reading.table import read_rows
from semantic_scorer.reading.text import Source, source_name
from semantic_scorer.records import Case

_REQUIRED = ("case_id", "expected_decision", "expected_rationale_bullets")
_SCENARIO = ("initial_state", "event_sequence", "time_progression", "model_claim")
COLUMNS = (*_REQUIRED, "disallowed_assumptions", *_SCENARIO, "temporal_failure", "risk_level")

_HINT = " If a column has another name, give it with --column, as in --column case_id=ID."
# Taken as an assumption, "none" would penalise every answer that uses the word.
_NO_POINTS = frozenset({"none", "n/a", "na", "nan", "null", "-", "[]"})
_PRINTED_LIST = re.compile(r"""\[\s*["'].*["']\s*\]""", re.DOTALL)

_log = logging.getLogger(__name__)


def read_cases(path: Source, *, columns: Mapping[str, str] | None = None) -> list[Case]:
    """The cases in a file, in its order. `columns` maps the card's column names to the file's."""
    name, keys = source_name(path), _keys(columns or {})
    named = map(field_key, columns or {})
    required = dict.fromkeys(keys[column] for column in (*_REQUIRED, *named))
    rows = [
        Row(
            row.where,
            {column: row.fields[key] for column, key in keys.items() if key in row.fields},
        )
        for row in read_rows(path, required, keys.values(), _HINT)
    ]
    if not rows:
        raise InputError(f"{name}:1: the file has no cases.")
    _check_ids(rows)
    cases = [_case(row) for row in rows]
    if not any("disallowed_assumptions" in row.fields for row in rows):
        _log.warning("%s: no disallowed_assumptions column, so nothing is penalised.", name)
    labels = {label_key(label): label for label in label_set(cases)}
    _warn_of_typos(name, list(labels.values()))
    return [replace(c, expected_decision=labels[label_key(c.expected_decision)]) for c in cases]


def _keys(columns: Mapping[str, str]) -> dict[str, str]:
    keys = {column: column for column in COLUMNS}
    for column, header in columns.items():
        if field_key(column) not in keys:
            raise InputError(f"--column {column}: the columns are {', '.join(COLUMNS)}.")
        keys[field_key(column)] = field_key(header)
    return keys


def _check_ids(rows: Sequence[Row]) -> None:
    seen: dict[str, Row] = {}
    for row in rows:
        if not row.text("case_id"):
            raise row.error("case_id is empty.")
        first = seen.setdefault(row.text("case_id"), row)
        if first is not row:
            raise row.error(f"duplicate case id {row.text('case_id')}, first at {first.where}.")


def _case(row: Row) -> Case:
    decision = " ".join(row.text("expected_decision").split())
    if not label_key(decision):
        raise row.error("expected_decision is empty.")
    return Case(
        case_id=row.text("case_id"),
        expected_decision=decision,
        bullets=_points(row, "expected_rationale_bullets"),
        assumptions=_points(row, "disallowed_assumptions"),
        risk_level=row.text("risk_level").lower(),
        **{column: _prose(row, column) for column in (*_SCENARIO, "temporal_failure")},
    )


def _prose(row: Row, column: str) -> str:
    """A case set's hash must not depend on its line endings. A list is an item a line."""
    value = row.fields.get(column)
    items = value if isinstance(value, list) else [value]
    return "\n".join(line for item in items for line in row.as_text(item, column).splitlines())


def _points(row: Row, column: str) -> tuple[str, ...]:
    value = row.fields.get(column)
    if isinstance(value, list):
        pieces = [row.as_text(item, column) for item in value]
    else:
        cell = row.text(column)
        if _PRINTED_LIST.fullmatch(cell) and "|" not in cell:
            raise row.error(f"{column} holds a list printed as text. Separate its points with |.")
        if "\n" in cell and "|" not in cell:
            _log.warning("%s: %s has line breaks and no |, so it is one point.", row.where, column)
        pieces = [] if cell.casefold() in _NO_POINTS else cell.split("|")
    return tuple(filter(None, (" ".join(piece.strip().splitlines()) for piece in pieces)))


def _warn_of_typos(name: str, labels: Sequence[str]) -> None:
    # Comparing is quadratic, and a column of free text has as many labels as rows.
    labels = [label for label in labels[:100] if len(label) < 100]
    for index, label in enumerate(labels):
        earlier = {label_key(other): other for other in labels[:index]}
        for key in difflib.get_close_matches(label_key(label), earlier, n=1, cutoff=0.85):
            _log.warning("%s: the decision %s looks like a typo of %s.", name, label, earlier[key])
