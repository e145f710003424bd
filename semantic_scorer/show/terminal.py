"""The summary that `score` prints."""

import heapq
from collections.abc import Callable, Iterator, Sequence

from semantic_scorer.case_sets import BUNDLED_NOTICE
from semantic_scorer.intervals import RELIABLE_CASES
from semantic_scorer.records import Result, SemanticMatch
from semantic_scorer.report import Group, ModeSummary, Report, Run, Summary
from semantic_scorer.show.text import excerpt, printable, table

_SHOWN = 3


class Disagreements:
    """Keeps the few results on which the modes differ most."""

    def __init__(self) -> None:
        self.results: list[Result] = []

    def add(self, result: Result) -> None:
        if _gap(result):
            self.results = heapq.nlargest(_SHOWN, [*self.results, result], key=_gap)


def _gap(result: Result) -> float:
    if result.strict and result.semantic:
        return abs(result.semantic.score - result.strict.score)
    return 0.0


def render_summary(report: Report, disagreements: Sequence[Result] = ()) -> str:
    run, summary = report.run, report.summary
    sections = [
        _heading(run, summary),
        _scores(run, summary),
        _groups("Risk level", summary.by_risk_level, run),
        _groups("Expected decision", summary.by_expected_decision, run),
        _confusion(summary),
        _differences(disagreements),
        _provenance(report),
    ]
    return "\n\n".join(filter(None, ("\n".join(section) for section in sections)))


def _heading(run: Run, summary: Summary) -> Iterator[str]:
    yield f"{printable(run.name)}: {summary.outputs} answers scored, {summary.cases} cases"
    if run.bundled_cases:
        yield BUNDLED_NOTICE
    if summary.missing or summary.errors or summary.unknown:
        yield (
            f"Missing cases: {summary.missing}. Failed answers: {summary.errors}. "
            f"Unknown ids: {summary.unknown}."
        )
    if summary.flags:
        counts = (f"{flag.replace('_', ' ')} {count}" for flag, count in summary.flags.items())
        yield f"Flagged answers: {', '.join(counts)}."


def _scores(run: Run, summary: Summary) -> Iterator[str]:
    modes = [figures for mode in run.modes if (figures := summary.mode(mode))]
    cells: dict[str, Callable[[ModeSummary], str]] = {
        "Mean score": lambda figures: _score(figures.mean),
        "95% interval": lambda figures: (
            "{:.1f} to {:.1f}".format(*figures.ci95) + ("" if figures.ci95_reliable else " *")
        ),
        "Mean of answered cases": lambda figures: _score(figures.mean_answered),
        "Bullets covered": lambda figures: _percent(figures.coverage),
        "Answers penalised": lambda figures: _percent(figures.penalty_rate),
    }
    if all(figures.mean == figures.mean_answered for figures in modes):
        del cells["Mean of answered cases"]
    rows = [[name, *map(cell, modes)] for name, cell in cells.items()]
    yield from table([["", *run.modes], *rows])
    if not all(figures.ci95_reliable for figures in modes):
        yield f"* Unreliable: under {RELIABLE_CASES} cases, or no variance."
    yield (
        f"Decisions correct: {_percent(summary.decision_accuracy)}. Always answering "
        f"{printable(summary.baseline.decision)} would score {_score(summary.baseline.mean)}."
    )


def _groups(title: str, groups: dict[str, Group], run: Run) -> list[str]:
    rows = [
        [name, str(group.cases), _percent(group.decision_accuracy)]
        + [_score(getattr(group, mode)) for mode in run.modes]
        for name, group in groups.items()
    ]
    return table([[title, "cases", "correct", *run.modes], *rows]) if rows else []


def _confusion(summary: Summary) -> list[str]:
    answered = (decision for row in summary.confusion.values() for decision in row)
    given = list(dict.fromkeys([*summary.confusion, *answered]))
    rows = [
        [expected, *(f"{round(row.get(decision, 0), 1):g}" for decision in given)]
        for expected, row in summary.confusion.items()
    ]
    return table([["Expected \\ given", *given], *rows]) if rows else []


def _differences(results: Sequence[Result]) -> Iterator[str]:
    if results:
        yield "Where the modes differ most"
    for result in results:
        if not (result.strict and result.semantic):
            continue
        sample = f", sample {result.sample}" if result.sample else ""
        yield (
            f"  {printable(result.case_id)}{sample}: strict {_score(result.strict.score)}, "
            f"semantic {_score(result.semantic.score)}"
        )
        for strict, semantic in zip(result.strict.bullets, result.semantic.bullets, strict=True):
            if strict.matched != semantic.matched:
                yield from _reason("paraphrase credited", "keyword match withdrawn", semantic)
        pairs = zip(result.strict.assumptions, result.semantic.assumptions, strict=True)
        for strict, semantic in pairs:
            if strict.matched != semantic.matched:
                yield from _reason("assumption caught", "false penalty lifted", semantic)


def _reason(if_matched: str, otherwise: str, match: SemanticMatch) -> Iterator[str]:
    yield f"    {if_matched if match.matched else otherwise}: {excerpt(match.text, 70)}"
    if match.evidence:
        yield f'      "{excerpt(match.evidence.text)}"'


def _provenance(report: Report) -> Iterator[str]:
    run = report.run
    if run.pipeline and run.thresholds and run.calibration:
        yield (
            f"Thresholds ({run.pipeline.unit}): bullet {run.thresholds.bullet:g}, "
            f"assumption {run.thresholds.assumption:g}."
        )
        sources = (f"{count} by {who}" for who, count in run.calibration.labelled_by.items())
        yield printable(f"Calibration {run.calibration.name}, from labels: {', '.join(sources)}.")
    yield printable(report.signature)


def _score(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"
