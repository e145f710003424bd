"""The labelling work as a spreadsheet, with a row for each point."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from semantic_scorer.errors import InputError
from semantic_scorer.labelling.tasks import Task, answer_key
from semantic_scorer.reading.text import Source
from semantic_scorer.records import Labelled
from semantic_scorer.writing.tables import Cell, write_csv

_HEADER = (
    "answer_id",
    "case_id",
    "scenario",
    "model_output",
    "kind",
    "reference",
    "label",
    "labelled_by",
    "selection",
)
_WORDS = {True: "yes", False: "no", None: ""}
_EXCEL_CELL = 32_767

_log = logging.getLogger(__name__)


def refuse_existing(path: Source) -> None:
    if Path(path).is_file():
        raise InputError(f"{path}: this file exists, and may hold labels. Name another file.")


def export(path: Source, tasks: Sequence[Task], given: Sequence[Labelled], grader: str) -> None:
    """Write the labels `given` so far, then blank rows for the other tasks, to a new file."""
    started = {answer_key(labelled.group, labelled.text) for labelled in given}
    work = [*given, *(task.unlabelled(grader) for task in tasks if task.key not in started)]
    if long := sum(len(labelled.text) > _EXCEL_CELL for labelled in work):
        _log.warning("Excel would cut %d of the answers short. Label those on the page.", long)
    refuse_existing(path)
    write_csv(path, _HEADER, _rows(work, grader))


def _rows(work: Sequence[Labelled], grader: str) -> Iterator[tuple[Cell, ...]]:
    for number, item in enumerate(work, start=1):
        answer = number, item.group, item.case.scenario if item.case else "", item.text
        source = item.labelled_by, item.selection
        for point, label in zip(item.points, item.labels, strict=True):
            # A blank in another grader's row would be filled in under their name.
            if label is not None or item.labelled_by == grader:
                yield *answer, point.kind, point.text, _WORDS[label], *source
