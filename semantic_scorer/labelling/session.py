"""What the page is shown: one answer at a time, with its labels and the progress so far."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from semantic_scorer.decisions import label_set
from semantic_scorer.labelling.store import ConflictError, LabelStore
from semantic_scorer.labelling.tasks import Task
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.records import Answer, Case, Labelled

_log = logging.getLogger(__name__)


class Session:
    """The tasks, and the file that their labels go to."""

    def __init__(self, cases: Sequence[Case], tasks: Sequence[Task], store: LabelStore) -> None:
        self.store, self._tasks, self._decisions = store, tasks, label_set(cases)
        self._places = {task.key: place for place, task in enumerate(tasks)}
        self._warn(store.labels())

    def task(self, key: str) -> Task:
        if key not in self._places:
            raise ConflictError("This answer is not among the predictions. Reload the page.")
        return self._tasks[self._places[key]]

    def view(self, key: str | None = None) -> dict[str, Any]:
        """An answer or, by default, the first that needs labels. `None` if there is none."""
        labels = self.store.labels()
        waiting = [task.key for task in self._tasks if self._waits(labels.get(task.key))]
        key = key or next(iter(waiting), None)
        place = self._places[self.task(key).key] if key else len(self._tasks)
        later = (other for other in waiting if self._places[other] > place)
        return {
            "answer": self._answer(self.task(key), labels.get(key)) if key else None,
            "place": place,
            "total": len(self._tasks),
            "done": len(self._tasks) - len(waiting),
            "previous": self._tasks[place - 1].key if place else None,
            "next": self._tasks[place + 1].key if place + 1 < len(self._tasks) else None,
            "next_waiting": next(later, None),
        }

    def _waits(self, labelled: Labelled | None) -> bool:
        if labelled is None:
            return True
        return labelled.labelled_by == self.store.grader and None in labelled.labels

    def _answer(self, task: Task, labelled: Labelled | None) -> dict[str, Any]:
        """Nothing that could sway the person leaves the server before their last label."""
        case, labelled = task.case, labelled or task.unlabelled(self.store.grader)
        points: list[dict[str, Any]] = [
            {"kind": point.kind, "text": point.text, "label": label}
            for point, label in zip(case.points, labelled.labels, strict=True)
        ]
        if None not in labelled.labels:
            for point, match in zip(points, task.matches, strict=True):
                evidence = match.evidence.text if match.matched and match.evidence else None
                point["scorer"] = {"matched": match.matched, "evidence": evidence}
        return {
            "key": task.key,
            "case_id": case.case_id,
            "scenario": [
                ("At first", case.initial_state),
                ("Events", case.event_sequence),
                ("Time", case.time_progression),
                ("Claim", case.model_claim),
            ],
            "pieces": list(_pieces(parse_answer(task.output, self._decisions))),
            "points": points,
            "owner": None if labelled.labelled_by == self.store.grader else labelled.labelled_by,
        }

    def _warn(self, labels: Mapping[str, Labelled]) -> None:
        started = [(task, labels[task.key]) for task in self._tasks if task.key in labels]
        if others := sum(given.labelled_by != self.store.grader for _, given in started):
            _log.warning(
                "%s: others have labelled %d of the answers, which are passed over. "
                "To label those yourself, name another --labels file.",
                self.store.path,
                others,
            )
        if lost := sum((t.selection, g.selection) == ("random", "informative") for t, g in started):
            _log.warning(
                "%s: %d answers of the random share are already marked informative, so the rest "
                "are not a uniform sample. Keep the --random-share that the file began with.",
                self.store.path,
                lost,
            )


def _pieces(answer: Answer) -> Iterator[tuple[str, bool]]:
    """The whole output in order, and whether each piece is part of the rationale."""
    done = 0
    for statement in answer.statements:
        yield answer.output[done : statement.start], False
        yield answer.output[statement.start : statement.end], True
        done = statement.end
    yield answer.output[done:], False
