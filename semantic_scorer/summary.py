"""Fold results into a summary. Every figure averages samples within a case, and then cases."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from semantic_scorer.intervals import interval, is_reliable
from semantic_scorer.records import Case, Mode, Result
from semantic_scorer.report import Baseline, Group, ModeSummary, Summary
from semantic_scorer.rubric import Weights, coverage, verdicts

NO_DECISION = "(none)"

_RISK_ORDER = {"low": 0, "medium": 1, "high": 2}


@dataclass(slots=True)
class _Totals:
    """Sums over one case's scored samples."""

    case: Case
    samples: int = 0
    sums: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    decisions: Counter[str] = field(default_factory=Counter)


class Tally:
    """Takes results one at a time, and keeps only sums for each case."""

    def __init__(self, cases: Sequence[Case], modes: Sequence[Mode], weights: Weights) -> None:
        self._totals = {case.case_id: _Totals(case) for case in cases}
        self._modes, self._weights = modes, weights
        self._statuses: Counter[str] = Counter()
        self._flags: Counter[str] = Counter()

    def add(self, result: Result) -> None:
        self._statuses[result.status] += 1
        if result.flags:
            self._flags.update(result.flags)
        if result.status != "scored":
            return
        totals = self._totals[result.case_id]
        totals.samples += 1
        totals.decisions[result.decision or NO_DECISION] += 1
        sums, correct = totals.sums, result.decision_correct
        sums["correct"] += correct
        for mode in self._modes:
            if grade := result.grade(mode):
                covered, asserted = verdicts(grade.bullets), verdicts(grade.assumptions)
                # The score of a result that was read from a report is rounded, and this is not.
                sums[mode] += self._weights.score(correct, covered, asserted)
                sums[f"{mode} coverage"] += coverage(correct, covered)
                sums[f"{mode} penalty"] += any(asserted)

    def case_scores(self, mode: Mode) -> dict[str, float]:
        """What `mean` averages: each case's mean score, and 0 if it has no scored sample."""
        return {key: t.sums[mode] / max(t.samples, 1) for key, t in self._totals.items()}

    def summary(self, unknown: int = 0) -> Summary:
        answered = self._answered()
        return Summary(
            cases=len(self._totals),
            outputs=self._statuses["scored"],
            missing=self._statuses["missing"],
            errors=self._statuses["error"],
            unknown=unknown,
            decision_accuracy=_mean(answered, "correct"),
            strict=self.mode_summary("strict") if "strict" in self._modes else None,
            semantic=self.mode_summary("semantic") if "semantic" in self._modes else None,
            baseline=self._baseline(),
            by_risk_level=self._groups(answered, lambda case: case.risk_level),
            by_expected_decision=self._groups(answered, lambda case: case.expected_decision),
            confusion=_confusion(answered),
            flags=dict(sorted(self._flags.items())),
        )

    def mode_summary(self, mode: Mode) -> ModeSummary:
        answered = self._answered()
        scores = list(self.case_scores(mode).values())
        low, high = interval(scores, (0, self._weights.best)).tolist()
        return ModeSummary(
            mean=fmean(scores),
            mean_answered=_mean(answered, mode),
            ci95=(low, high),
            ci95_reliable=is_reliable(scores),
            coverage=_mean(answered, f"{mode} coverage"),
            penalty_rate=_mean(answered, f"{mode} penalty"),
        )

    def _answered(self) -> list[_Totals]:
        return [totals for totals in self._totals.values() if totals.samples]

    def _groups(self, answered: list[_Totals], name: Callable[[Case], str]) -> dict[str, Group]:
        groups = defaultdict(list)
        for totals in answered:
            if name(totals.case):
                groups[name(totals.case)].append(totals)
        return {
            key: Group(
                cases=len(groups[key]),
                decision_accuracy=_mean(groups[key], "correct") or 0.0,
                strict=_mean(groups[key], "strict") if "strict" in self._modes else None,
                semantic=_mean(groups[key], "semantic") if "semantic" in self._modes else None,
            )
            for key in sorted(groups, key=lambda key: (_RISK_ORDER.get(key, 3), key))
        }

    def _baseline(self) -> Baseline:
        cases = [totals.case for totals in self._totals.values()]
        [(commonest, _)] = Counter(sorted(c.expected_decision for c in cases)).most_common(1)
        scores = (
            self._weights.score(c.expected_decision == commonest, [False] * len(c.bullets), [])
            for c in cases
        )
        return Baseline(commonest, fmean(scores))


def _mean(cases: Sequence[_Totals], name: str) -> float | None:
    return fmean(totals.sums[name] / totals.samples for totals in cases) if cases else None


def _confusion(answered: Sequence[_Totals]) -> dict[str, dict[str, float]]:
    table: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for totals in answered:
        for decision, count in totals.decisions.items():
            table[totals.case.expected_decision][decision] += count / totals.samples
    return {expected: dict(sorted(row.items())) for expected, row in sorted(table.items())}
