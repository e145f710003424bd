"""Run both matchers over labelled answers, so that each label lies beside what they measured."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semantic_scorer.calibration import PLACES, Head
from semantic_scorer.decisions import label_set
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.matching.features import Measurement, measure
from semantic_scorer.matching.strict import StrictMatcher
from semantic_scorer.parsing.answer import parse_answer
from semantic_scorer.records import Answer, Case, Kind, Labelled, Point, Query
from semantic_scorer.scoring import CHUNK

Bools = NDArray[np.bool_]
Values = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Check:
    """One label, with the strict verdict and the models' measurement of the same point."""

    group: str
    point: Point
    label: bool
    strict: bool
    measured: Measurement


@dataclass(frozen=True, slots=True)
class Checked:
    """An answer, with a check for each of its points that has a label."""

    labelled: Labelled
    answer: Answer
    checks: tuple[Check, ...]


def check_labels(
    models: CachedModels,
    labelled: Iterable[Labelled],
    cases: Sequence[Case] = (),
    strict_share: float = 1.0,
) -> Iterator[Checked]:
    """The answers that have a label, lazily, in an order that does not depend on the files'.

    `cases` is the whole case set, whose decision labels the parser must know.
    """
    items = sorted((i for i in labelled if i.marks), key=lambda i: (i.group, i.text, str(i.labels)))
    decisions, strict = label_set(cases), StrictMatcher(strict_share)
    for start in range(0, len(items), CHUNK):
        chunk = items[start : start + CHUNK]
        marks = [sorted(item.marks, key=str) for item in chunk]
        queries = [
            Query(
                parse_answer(item.text, decisions),
                tuple(point for point, _ in given),
                item.case.scenario if item.case else "",
            )
            for item, given in zip(chunk, marks, strict=True)
        ]
        found = zip(marks, strict.match(queries), measure(models, queries), strict=True)
        for item, query, columns in zip(chunk, queries, found, strict=True):
            checks = tuple(
                Check(item.group, point, label, match.matched, measured)
                for (point, label), match, measured in zip(*columns, strict=True)
            )
            yield Checked(item, query.answer, checks)


def count_graders(answers: Iterable[Checked]) -> dict[str, int]:
    counts = Counter(answer.labelled.labelled_by for answer in answers for _ in answer.checks)
    return dict(sorted(counts.items()))


def of_kind(answers: Iterable[Checked], kind: Kind) -> list[Check]:
    return [check for answer in answers for check in answer.checks if check.point.kind == kind]


def labels_of(checks: Sequence[Check]) -> Bools:
    return np.array([check.label for check in checks], dtype=bool)


def values_of(checks: Sequence[Check], head: Head, unit: str) -> Values:
    """What the threshold is compared with. No threshold matches an empty rationale."""
    values = np.full(len(checks), -np.inf)
    for index, measured in enumerate(check.measured for check in checks):
        if measured.features:
            value = measured.cosine if unit == "cosine" else head.probability(measured.features)
            values[index] = round(value, PLACES)
    return values


def verdicts_of(checks: Sequence[Check], head: Head, unit: str) -> Bools:
    return values_of(checks, head, unit) >= head.threshold
