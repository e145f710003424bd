"""A report as one self-contained page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from semantic_scorer.comparing.sensitivity import sensitivity
from semantic_scorer.gap import CAUSES, cause_of, split_gap
from semantic_scorer.records import KINDS, MODES, Case, Match, Result
from semantic_scorer.report import Report, Run
from semantic_scorer.rubric_check import RubricCheck
from semantic_scorer.show import figures
from semantic_scorer.show.axes import axis
from semantic_scorer.show.findings import sections
from semantic_scorer.show.pages import render_page


def render_report(report: Report, results: Iterable[Result], check: RubricCheck) -> str:
    """`results` is gone through more than once."""
    run = report.run
    places = {case.case_id: index for index, case in enumerate(report.cases)}
    answers = [_answer(run, result, places[result.case_id]) for result in results]
    return render_page(
        "report",
        report=report,
        figures=figures,
        axis=axis,
        pairs=Counter(tuple(answer["scores"]) for answer in answers if answer["scores"]),
        steps=split_gap(report, results),
        curves=sensitivity(run, report.cases, results),
        findings=sections(check),
        data={
            "modes": run.modes,
            "unit": run.pipeline and run.pipeline.unit,
            "thresholds": run.thresholds and {k: getattr(run.thresholds, k) for k in KINDS},
            "causes": {cause.key: cause.one for cause in CAUSES},
            "cases": [_case(case) for case in report.cases],
            "answers": answers,
        },
    )


def _case(case: Case) -> dict[str, Any]:
    scenario = [
        ("Start", case.initial_state),
        ("Events", case.event_sequence),
        ("Time", case.time_progression),
        ("Claim", case.model_claim),
    ]
    return {
        "id": case.case_id,
        "expected": case.expected_decision,
        "risk": case.risk_level,
        "scenario": [part for part in scenario if part[1]],
        "points": [(point.kind, point.text) for point in case.points],
    }


def _answer(run: Run, result: Result, case: int) -> dict[str, Any]:
    """What the script draws. The texts of points and evidence are not repeated, to save space."""
    grades = filter(None, map(result.grade, MODES))
    return {
        "case": case,
        "sample": result.sample,
        "status": result.status,
        "text": result.model_output or result.error or "",
        "decision": result.decision,
        "correct": result.decision_correct,
        "flags": result.flags,
        "scores": [figures.score(grade.score) for grade in grades],
        "points": list(_points(run, result)),
    }


def _points(run: Run, result: Result) -> Iterator[dict[str, Any]]:
    """Each mode's verdict is [matched, start, end, detail]: the words missing, or the value."""
    grade = result.strict or result.semantic
    for kind in KINDS:
        for index in range(len(grade.matches(kind)) if grade else 0):
            strict = result.strict.matches(kind)[index] if result.strict else None
            semantic = result.semantic.matches(kind)[index] if result.semantic else None
            point: dict[str, Any] = {}
            if strict:
                point["strict"] = _verdict(strict, " ".join(strict.missing))
            if semantic and run.pipeline:
                point["semantic"] = _verdict(semantic, getattr(semantic, run.pipeline.unit))
            if strict and semantic and (cause := cause_of(kind, strict.matched, semantic.matched)):
                point["cause"] = cause.key
            yield point


def _verdict(match: Match, detail: str | float) -> tuple[int, int, int, str | float]:
    start, end = (match.evidence.start, match.evidence.end) if match.evidence else (0, 0)
    return int(match.matched), start, end, detail
