"""The label file, which several tabs and processes may change at once."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from semantic_scorer.errors import InputError, ResourceError
from semantic_scorer.labelling.tasks import Task, answer_key
from semantic_scorer.reading.json_values import json_lines
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.reading.text import Source
from semantic_scorer.records import Case, Labelled
from semantic_scorer.writing.atomic import atomic_write

_LOCK_SECONDS = 10


class ConflictError(InputError):
    """The file does not hold what the person was looking at, so their change was not made."""


def existing_labels(path: Source, cases: Sequence[Case]) -> list[Labelled]:
    """The labelled outputs in a file that need not have been started yet."""
    if not Path(path).exists() or not Path(path).read_bytes().strip():
        return []
    return [item for item in read_labels(path, cases) if item.case and _has_labels(item)]


class LabelStore:
    """One grader's access to a JSONL label file. Only that grader's own rows are ever rewritten.

    The file is the only state. A change takes a lock, reads the file again, checks that the label
    is still what the person saw, and replaces the file atomically.
    """

    def __init__(self, path: Source, cases: Sequence[Case], grader: str) -> None:
        if str(path) == "-" or (Path(path).exists() and not Path(path).is_file()):
            raise InputError(f"{path}: labels cannot be kept here. Name a file.")
        self.path, self.grader, self._cases = Path(path), grader, cases
        self._data = b""
        self._rows: dict[int, dict[str, Any]] = {}
        self._labels: dict[str, Labelled] = {}

    def labels(self) -> Mapping[str, Labelled]:
        """What the file holds now, by `answer_key`."""
        with self._current():
            return dict(self._labels)

    def change(self, task: Task, point: int, was: bool | None, label: bool | None) -> None:
        """Give, correct or, with `None`, take back one label. It is on disk when this returns."""
        with self._current():
            labelled = self._labels.get(task.key) or task.unlabelled(self.grader)
            if labelled.labelled_by != self.grader:
                raise ConflictError(f"This answer was labelled by {labelled.labelled_by}.")
            if labelled.labels[point] != was:
                raise ConflictError("This label was changed elsewhere. That one is kept.")
            labels = (*labelled.labels[:point], label, *labelled.labels[point + 1 :])
            self._save(task, replace(labelled, labels=labels))

    def _save(self, task: Task, labelled: Labelled) -> None:
        number, old = self._own_row(task)
        row = old | _fields(task.case, labelled)
        lines = self._data.splitlines(keepends=True)
        # A row with no label goes, unless somebody has added a field to it.
        wanted = _has_labels(labelled) or len(row) > len(_fields(task.case, labelled))
        line = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
        if number:
            lines[number - 1] = line if wanted else b""
        elif wanted:
            lines.append(b"\n" + line if lines and not lines[-1].endswith(b"\n") else line)
        data = b"".join(lines)
        with atomic_write(self.path) as file:
            file.write(data.decode())
        self._data, self._rows = data, self._parse(data)
        self._labels[task.key] = labelled
        if not _has_labels(labelled):
            del self._labels[task.key]

    @contextmanager
    def _current(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        target = self.path.resolve()
        # The system drops this lock when its holder dies, so a kill leaves nothing to clean up.
        lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS)
        try:
            with lock:
                data = target.read_bytes() if target.exists() else b""
                if data != self._data:
                    self._load(data)
                yield
        except Timeout as error:
            raise ResourceError(f"{self.path}: another process keeps it locked.") from error
        except OSError as error:
            raise ResourceError(f"{self.path}: cannot be written: {error.strerror}.") from error

    def _load(self, data: bytes) -> None:
        rows, found = self._parse(data), existing_labels(self.path, self._cases)
        # Where several graders labelled one answer, this grader goes in last and so is shown.
        found.sort(key=lambda labelled: labelled.labelled_by == self.grader)
        self._labels = {answer_key(labelled.group, labelled.text): labelled for labelled in found}
        self._data, self._rows = data, rows

    def _parse(self, data: bytes) -> dict[int, dict[str, Any]]:
        """Lines are kept byte for byte, which takes JSON lines in the encoding that we add."""
        advice = "The page can add only to JSON lines in UTF-8. Name another --labels file."
        try:
            rows = dict(json_lines(str(self.path), io.StringIO(data.decode(), newline=None)))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"{self.path}:{line}: not UTF-8. {advice}") from error
        except InputError as error:
            raise InputError(f"{error} {advice}") from error
        for number, row in rows.items():
            if not isinstance(row, dict):
                raise InputError(f"{self.path}:{number}: not a JSON object. {advice}")
        return rows

    def _own_row(self, task: Task) -> tuple[int, dict[str, Any]]:
        """The line number and fields of this grader's row for an answer, or 0 and none."""
        rows = [
            (number, row)
            for number, row in self._rows.items()
            if str(row.get("case_id")).strip() == task.case.case_id
            and str(row.get("labelled_by") or "unknown").strip() == self.grader
            and answer_key(task.case.case_id, str(row.get("model_output"))) == task.key
            and row.keys() & {"covered", "asserted"}
        ]
        if len(rows) > 1 or (task.key in self._labels and not rows):
            raise ConflictError(f"This answer is not one row of {self.path}. Change it there.")
        return rows[0] if rows else (0, {})


def _has_labels(labelled: Labelled) -> bool:
    return any(label is not None for label in labelled.labels)


def _fields(case: Case, labelled: Labelled) -> dict[str, Any]:
    return {
        "case_id": case.case_id,
        "model_output": labelled.text,
        "covered": labelled.labels[: len(case.bullets)],
        "asserted": labelled.labels[len(case.bullets) :],
        "bullets": case.bullets,
        "assumptions": case.assumptions,
        "labelled_by": labelled.labelled_by,
        "selection": labelled.selection,
    }
