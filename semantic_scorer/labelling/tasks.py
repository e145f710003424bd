"""Which answers a person is asked to label, and in what order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

from semantic_scorer.hashing import digest
from semantic_scorer.records import Case, Labelled, Match, Result
from semantic_scorer.report import Run

DEFAULT_RANDOM_SHARE = 0.33

# What an answer is worth for each one to the same case that comes before it.
_SAME_CASE = 0.9


@dataclass(frozen=True)
class Task:
    """An answer to label, with the scorer's own match for each of the case's points."""

    case: Case
    output: str
    selection: Literal["random", "informative"]
    matches: tuple[Match, ...]

    @cached_property
    def key(self) -> str:
        return answer_key(self.case.case_id, self.output)

    def unlabelled(self, grader: str) -> Labelled:
        case, blank = self.case, (None,) * len(self.case.points)
        return Labelled(case.case_id, self.output, case.points, blank, case, grader, self.selection)


def answer_key(case_id: str, output: str) -> str:
    """Names an answer in any file. Spacing does not count, since spreadsheets change it."""
    return digest([case_id, output.split()], 16)


def choose_tasks(
    cases: Sequence[Case], results: Iterable[Result], run: Run, random_share: float
) -> list[Task]:
    """Every distinct answer: the random share, spread evenly among the rest by informativeness.

    An answer's key is its lottery ticket. The ticket alone decides whether and when the answer is
    drawn, so the random ones are a uniform sample wherever the person stops, and neither another
    calibration nor more predictions can move an answer into or out of the share.
    """
    by_id = {case.case_id: case for case in cases}
    drawn: dict[str, Task] = {}
    rest: dict[str, tuple[float, Task]] = {}
    for result in results:
        case, grade = by_id[result.case_id], result.semantic or result.strict
        if grade is None or result.model_output is None or not case.points:
            continue
        key = answer_key(case.case_id, result.model_output)
        matches = grade.bullets + grade.assumptions
        if int(key, 16) < random_share * 16 ** len(key):
            drawn[key] = Task(case, result.model_output, "random", matches)
        else:
            task = Task(case, result.model_output, "informative", matches)
            rest[key] = fmean(_doubts(result, run)), task
    return _interleaved(_across_cases(rest.values()), [drawn[key] for key in sorted(drawn)])


def _doubts(result: Result, run: Run) -> Iterator[float]:
    """For each point, how much its label could teach, from 0 to 1."""
    if result.semantic and run.pipeline and run.thresholds:
        unit = run.pipeline.unit
        for match in result.semantic.bullets:
            yield _nearness(getattr(match, unit), run.thresholds.bullet)
        for match in result.semantic.assumptions:
            # Asserted assumptions are rare and cost the most, so each one is worth a look.
            yield match.matched or _nearness(getattr(match, unit), run.thresholds.assumption)
    elif result.strict:
        for words in result.strict.bullets + result.strict.assumptions:
            total = len(words.found) + len(words.missing)
            yield _nearness(len(words.found) / max(total, 1), 0.5)


def _nearness(value: float, threshold: float) -> float:
    """1 at the threshold, falling to 0 at either end of the scale."""
    if value >= threshold:
        return (1 - value) / (1 - threshold) if threshold < 1 else 1.0
    return value / threshold if value > 0 else 0.0


def _across_cases(valued: Iterable[tuple[float, Task]]) -> list[Task]:
    """The most informative first. Held-out figures split by case, so they need many cases."""
    taken: Counter[str] = Counter()
    discounted = []
    for value, task in sorted(valued, key=lambda pair: (-pair[0], pair[1].key)):
        taken[task.case.case_id] += 1
        discounted.append((value * _SAME_CASE ** taken[task.case.case_id], task))
    return [task for _, task in sorted(discounted, key=lambda pair: -pair[0])]


def _interleaved(*queues: Sequence[Task]) -> list[Task]:
    """One queue that keeps the order of each, and in which all run out together."""
    placed = [((n + 0.5) / len(queue), task) for queue in queues for n, task in enumerate(queue)]
    return [task for _, task in sorted(placed, key=lambda pair: pair[0])]
