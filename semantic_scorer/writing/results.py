"""A report's results as a table, with a row per answer."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from semantic_scorer.gap import CAUSES, disagreements
from semantic_scorer.records import MODES, Case, Result
from semantic_scorer.report import Report
from semantic_scorer.rubric import verdicts
from semantic_scorer.show.text import printable
from semantic_scorer.writing.documents import SCORE_PLACES
from semantic_scorer.writing.tables import Cell, write_rows

# Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new rows, unguarded.
_CELL_UNITS = 32_000

_COLUMNS = (
    *("run", "case_id", "sample", "status", "risk_level"),
    *("expected_decision", "decision", "decision_correct", "bullets"),
    *(f"{mode}_{figure}" for mode in MODES for figure in ("score", "covered", "asserted")),
    *(cause.key for cause in CAUSES),
    *("flags", "error", "model_output"),
)


def write_results(report: Report, results: Iterable[Result], file: TextIO) -> None:
    """Write CSV. The columns are the same in every mode, so that runs can be stacked."""
    cases = {case.case_id: case for case in report.cases}
    rows = (_cells(report.run.name, cases[result.case_id], result) for result in results)
    write_rows(file, _COLUMNS, ([_fit(c) if isinstance(c, str) else c for c in r] for r in rows))


def _cells(name: str, case: Case, result: Result) -> Iterator[Cell]:
    yield from (name, result.case_id, result.sample, result.status, case.risk_level)
    correct = int(result.decision_correct) if result.status == "scored" else None
    yield from (case.expected_decision, result.decision, correct, len(case.bullets))
    for grade in map(result.grade, MODES):
        if grade:
            covered, asserted = verdicts(grade.bullets), verdicts(grade.assumptions)
            yield from (round(grade.score, SCORE_PLACES), sum(covered), sum(asserted))
        else:
            yield from (None, None, None)
    causes = [cause for cause, _, _ in disagreements(result)]
    yield from (causes.count(c) if result.strict and result.semantic else None for c in CAUSES)
    yield from ("|".join(result.flags), result.error, result.model_output)


def _fit(text: str) -> str:
    """The text with its line breaks, other controls spelled out, and cut to what a cell holds."""
    text = "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _CELL_UNITS:
        return text
    return units[: 2 * _CELL_UNITS].decode("utf-16-le", errors="ignore") + " [cut]"
