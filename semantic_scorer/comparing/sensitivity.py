"""How the semantic mean moves with each threshold, from the values that results store."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from semantic_scorer.records import KINDS, Case, Kind, Result, SemanticMatch
from semantic_scorer.report import Run
from semantic_scorer.rubric import Weights, verdicts

_GRID = tuple(step / 20 for step in range(1, 20))


@dataclass(frozen=True, slots=True)
class Curve:
    """The semantic mean at each threshold for one kind of point, while the other kind's stays.

    `thresholds` ascends and includes `used`, the run's own, where the mean is the report's.
    """

    kind: Kind
    unit: str
    used: float
    thresholds: tuple[float, ...]
    means: tuple[float, ...]


def sensitivity(run: Run, cases: Sequence[Case], results: Iterable[Result]) -> tuple[Curve, ...]:
    """The bullets' curve and the assumptions', in one pass. A strict run has none.

    The mean is over `cases`, and results for other cases are passed over.
    """
    if run.pipeline is None or run.thresholds is None:
        return ()
    unit, used = run.pipeline.unit, (run.thresholds.bullet, run.thresholds.assumption)
    grids = [np.array(sorted({*_GRID, threshold})) for threshold in used]
    sums = {case.case_id: np.zeros(sum(map(len, grids))) for case in cases}
    samples: Counter[str] = Counter()
    for result in results:
        grade = result.semantic
        if grade is None or result.case_id not in sums:
            continue
        scores = _score_table(run.weights, result.decision_correct, len(grade.bullets))
        covered, asserted = sum(verdicts(grade.bullets)), any(verdicts(grade.assumptions))
        by_bullet = scores[_matches(grade.bullets, unit, grids[0]), int(asserted)]
        by_assumption = scores[covered, _matches(grade.assumptions, unit, grids[1]).clip(max=1)]
        sums[result.case_id] += np.concatenate([by_bullet, by_assumption])
        samples[result.case_id] += 1
    means = sum(total / max(samples[case_id], 1) for case_id, total in sums.items())
    parts = np.split(np.asarray(means) / len(sums), [len(grids[0])])
    return tuple(
        Curve(kind, unit, threshold, tuple(grid.tolist()), tuple(part.tolist()))
        for kind, threshold, grid, part in zip(KINDS, used, grids, parts, strict=True)
    )


def _matches(
    points: Sequence[SemanticMatch], unit: str, thresholds: NDArray[np.float64]
) -> NDArray[np.intp]:
    """How many points match at each threshold. With no evidence, a point never does."""
    values = sorted(getattr(point, unit) for point in points if point.evidence)
    return len(values) - np.searchsorted(values, thresholds)


@cache
def _score_table(weights: Weights, correct: bool, bullets: int) -> NDArray[np.float64]:
    """Every score that an answer can have, by bullets covered and then by penalty."""
    coverings = ([n < covered for n in range(bullets)] for covered in range(bullets + 1))
    return np.array(
        [[weights.score(correct, row, [flag]) for flag in (False, True)] for row in coverings]
    )
