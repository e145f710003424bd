"""A report's figures as plain sentences and rows, for the terminal, Markdown and the page."""

from collections.abc import Callable, Iterator

from semantic_scorer.calibration import graders
from semantic_scorer.case_sets import BUNDLED_NOTICE
from semantic_scorer.intervals import RELIABLE_CASES
from semantic_scorer.report import (
    CalibrationUsed,
    Corrected,
    Group,
    ModeSummary,
    Report,
    Run,
    Summary,
    Thresholds,
)
from semantic_scorer.writing.documents import SCORE_PLACES

Rows = list[list[str]]

UNRELIABLE = f"Unreliable: under {RELIABLE_CASES} cases, or no variance."


def score(value: float | None) -> str:
    return "-" if value is None else f"{value:.{SCORE_PLACES}f}"


def percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def change(before: float, after: float) -> str:
    """The difference of two scores as they are shown, so that shown parts add up."""
    difference = round(after, SCORE_PLACES) - round(before, SCORE_PLACES)
    return f"{difference:+.{SCORE_PLACES}f}" if difference else score(0)


def interval(ends: tuple[float, float], reliable: bool = True) -> str:
    return "{:.1f} to {:.1f}".format(*ends) + ("" if reliable else " *")


def notices(report: Report) -> Iterator[str]:
    """What a reader must know before trusting the means."""
    summary = report.summary
    if report.run.bundled_cases:
        yield BUNDLED_NOTICE
    if summary.missing or summary.errors or summary.unknown:
        yield (
            f"Missing cases: {summary.missing}. Failed answers: {summary.errors}. "
            f"Unknown ids: {summary.unknown}."
        )
    if summary.flags:
        counts = (f"{flag.replace('_', ' ')} {count}" for flag, count in summary.flags.items())
        yield f"Flagged answers: {', '.join(counts)}."


def score_rows(report: Report) -> Rows:
    modes = _mode_summaries(report)
    cells: dict[str, Callable[[ModeSummary], str]] = {
        "Mean score": lambda figures: score(figures.mean),
        "95% interval": lambda figures: interval(figures.ci95, figures.ci95_reliable),
        "Mean of answered cases": lambda figures: score(figures.mean_answered),
        "Bullets covered": lambda figures: percent(figures.coverage),
        "Answers penalised": lambda figures: percent(figures.penalty_rate),
    }
    if all(figures.mean == figures.mean_answered for figures in modes):
        del cells["Mean of answered cases"]
    return [["", *report.run.modes], *([name, *map(cell, modes)] for name, cell in cells.items())]


def score_notes(report: Report) -> Iterator[str]:
    summary = report.summary
    if not all(figures.ci95_reliable for figures in _mode_summaries(report)):
        yield f"* {UNRELIABLE}"
    yield (
        f"Decisions correct: {percent(summary.decision_accuracy)}. Always answering "
        f"{summary.baseline.decision} would score {score(summary.baseline.mean)}."
    )
    if summary.corrected:
        yield from corrected_notes(summary.corrected)


def corrected_notes(corrected: Corrected) -> Iterator[str]:
    yield f"Corrected mean: {score(corrected.mean)} (95% interval {interval(corrected.ci95)})."
    yield (
        f"It estimates the grader's mean from the {corrected.mode} scores and labels on "
        f"{corrected.outputs} answers to {corrected.cases} cases "
        f"({graders(corrected.labelled_by)})."
    )
    if corrected.left_out:
        counts = (f"{count} {why.replace('_', ' ')}" for why, count in corrected.left_out.items())
        yield f"Labelled answers left out: {', '.join(counts)}."
    if not corrected.ci95_reliable:
        yield f"Its interval is unreliable: under {RELIABLE_CASES} labelled cases, or no variance."


def breakdowns(report: Report) -> list[Rows]:
    """The tables by risk level, by expected decision and of decisions given, where not empty."""
    run, summary = report.run, report.summary
    tables = (
        _groups("Risk level", summary.by_risk_level, run),
        _groups("Expected decision", summary.by_expected_decision, run),
        _confusion(summary),
    )
    return [rows for rows in tables if len(rows) > 1]


def provenance(run: Run) -> Iterator[str]:
    if run.pipeline and run.thresholds and run.calibration:
        yield from calibration_notes(run.calibration, run.thresholds, run.pipeline.unit)


def calibration_notes(used: CalibrationUsed, thresholds: Thresholds, unit: str) -> Iterator[str]:
    bullet, assumption = thresholds.bullet, thresholds.assumption
    yield f"Thresholds ({unit}): bullet {bullet:g}, assumption {assumption:g}."
    yield f"Calibration {used.name}, from labels: {graders(used.labelled_by)}."
    yield from used.notes


def _mode_summaries(report: Report) -> list[ModeSummary]:
    return [figures for mode in report.run.modes if (figures := report.summary.mode(mode))]


def _groups(title: str, groups: dict[str, Group], run: Run) -> Rows:
    rows = [
        [name, str(group.cases), percent(group.decision_accuracy)]
        + [score(getattr(group, mode)) for mode in run.modes]
        for name, group in groups.items()
    ]
    return [[title, "cases", "correct", *run.modes], *rows]


def _confusion(summary: Summary) -> Rows:
    answered = (decision for row in summary.confusion.values() for decision in row)
    given = list(dict.fromkeys([*summary.confusion, *answered]))
    rows = [
        [expected, *(f"{round(row.get(decision, 0), 1):g}" for decision in given)]
        for expected, row in summary.confusion.items()
    ]
    return [["Expected \\ given", *given], *rows]
