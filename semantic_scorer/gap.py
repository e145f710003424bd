"""Why the semantic score differs from the strict one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from semantic_scorer.records import KINDS, Kind, Result, SemanticMatch
from semantic_scorer.report import Report
from semantic_scorer.rubric import Weights, verdicts


@dataclass(frozen=True, slots=True)
class Cause:
    """One way to disagree: a kind of point, and the verdict that only semantic mode gives it."""

    key: str
    kind: Kind
    matched: bool
    one: str
    many: str


CAUSES = (
    Cause("credited", "bullet", True, "paraphrase credited", "paraphrases credited"),
    Cause("withdrawn", "bullet", False, "keyword match withdrawn", "keyword matches withdrawn"),
    Cause("lifted", "assumption", False, "false penalty lifted", "false penalties lifted"),
    Cause("caught", "assumption", True, "assumption caught", "paraphrased assumptions caught"),
)

_BY_VERDICT = {(cause.kind, cause.matched): cause for cause in CAUSES}


@dataclass(frozen=True, slots=True)
class Step:
    """The mean before and after a cause is applied, and how many verdicts it changes."""

    cause: Cause
    verdicts: int
    before: float
    after: float


def cause_of(kind: Kind, strict: bool, semantic: bool) -> Cause | None:
    return None if strict == semantic else _BY_VERDICT[kind, semantic]


def disagreements(result: Result) -> Iterator[tuple[Cause, int, SemanticMatch]]:
    """Each point on which the modes differ, with its place among the points of its kind."""
    if not (result.strict and result.semantic):
        return
    for kind in KINDS:
        pairs = zip(result.strict.matches(kind), result.semantic.matches(kind), strict=True)
        for index, (strict, semantic) in enumerate(pairs):
            if cause := cause_of(kind, strict.matched, semantic.matched):
                yield cause, index, semantic


def split_gap(report: Report, results: Iterable[Result]) -> tuple[Step, ...]:
    """The way from the strict mean to the semantic one. A run in one mode has none.

    Each step changes one cause's verdicts and scores every answer again. Because each starts where
    the last ended, they add up to the gap even where scores are clamped.
    """
    if not (report.summary.strict and report.summary.semantic):
        return ()
    sums = {case.case_id: [0.0] * (len(CAUSES) + 1) for case in report.cases}
    samples: Counter[str] = Counter()
    changed: Counter[Cause] = Counter()
    for result in results:
        if result.strict is None:
            continue
        samples[result.case_id] += 1
        changes = [(cause, index) for cause, index, _ in disagreements(result)]
        changed.update(cause for cause, _ in changes)
        covered, asserted = verdicts(result.strict.bullets), verdicts(result.strict.assumptions)
        scores = _scores(report.run.weights, result.decision_correct, covered, asserted, changes)
        for level, score in enumerate(scores):
            sums[result.case_id][level] += score
    by_case = ([total / max(samples[name], 1) for total in row] for name, row in sums.items())
    means = map(fmean, zip(*by_case, strict=True))
    return tuple(
        Step(cause, changed[cause], before, after)
        for cause, (before, after) in zip(CAUSES, pairwise(means), strict=True)
    )


def _scores(
    weights: Weights,
    correct: bool,
    covered: list[bool],
    asserted: list[bool],
    changes: Sequence[tuple[Cause, int]],
) -> Iterator[float]:
    yield weights.score(correct, covered, asserted)
    for cause in CAUSES:
        for index in (index for why, index in changes if why is cause):
            (covered if cause.kind == "bullet" else asserted)[index] = cause.matched
        yield weights.score(correct, covered, asserted)
