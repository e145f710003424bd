"""Compare reports: who leads, by how much, and how sure that is."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from semantic_scorer.comparing.comparable import mismatches, shared_cases, shared_modes
from semantic_scorer.comparing.differences import differences
from semantic_scorer.comparing.ranking import ranks, sweeps
from semantic_scorer.comparing.records import Comparison, Difference, Entry, Pair, Standing
from semantic_scorer.comparing.sensitivity import sensitivity
from semantic_scorer.errors import InputError
from semantic_scorer.records import Case, Mode
from semantic_scorer.report import Report
from semantic_scorer.summary import Tally


def compare_reports(
    reports: Mapping[str, Report], *, common_cases: bool = False, allow_mismatch: bool = False
) -> Comparison:
    """Compare reports, each under the name that it is given. The options are those of `compare`."""
    if not reports:
        raise InputError("There are no reports to compare.")
    for name, report in reports.items():
        _check_whole(name, report)
    modes = shared_modes(reports)
    unlike = tuple(mismatches(reports, modes))
    if unlike and not allow_mismatch:
        raise InputError(
            f"{' '.join(unlike)} Score them the same way, or pass --allow-mismatch to go on."
        )
    shared = shared_cases(reports, answered=common_cases)
    cases = {
        name: [case for case in report.cases if not common_cases or case.case_id in shared]
        for name, report in reports.items()
    }
    tallies = {name: _tally(report, cases[name]) for name, report in reports.items()}
    standings = {mode: _standings(tallies, mode) for mode in modes}
    names = sorted(reports, key=lambda name: [standings[m][name].rank for m in reversed(modes)])
    case_ids, best = sorted(shared), max(report.run.weights.best for report in reports.values())
    paired = {}
    for mode in modes:
        scores = {name: tallies[name].case_scores(mode) for name in names}
        rows = {name: np.array([own[key] for key in case_ids]) for name, own in scores.items()}
        paired[mode] = differences(case_ids, rows, best)
    curves = (sensitivity(reports[name].run, cases[name], reports[name].results) for name in names)
    return Comparison(
        modes=modes,
        cases=len(shared),
        common_cases=common_cases,
        bundled_cases=any(report.run.bundled_cases for report in reports.values()),
        mismatches=unlike,
        winners={mode: _winner(names, paired[mode]) for mode in modes},
        leaderboard=tuple(
            _entry(name, reports[name], {mode: standings[mode][name] for mode in modes})
            for name in names
        ),
        pairs=tuple(
            Pair(
                first=pair[0],
                second=pair[1],
                strict=paired.get("strict", {}).get(pair),
                semantic=paired.get("semantic", {}).get(pair),
            )
            for pair in combinations(names, 2)
        ),
        sensitivity=sweeps(list(curves)) if "semantic" in modes else (),
    )


def _check_whole(name: str, report: Report) -> None:
    """Figures are worked out afresh from the results, so a trimmed report would mislead."""
    scored = [result for result in report.results if result.status == "scored"]
    if (
        len(scored) != report.summary.outputs
        or {result.case_id for result in report.results} != {case.case_id for case in report.cases}
        or not all(result.grade(mode) for result in scored for mode in report.run.modes)
    ):
        raise InputError(f"{name}: its results do not match its cases and summary. Score it again.")


def _tally(report: Report, cases: Sequence[Case]) -> Tally:
    tally = Tally(cases, report.run.modes, report.run.weights)
    kept = {case.case_id for case in cases}
    for result in report.results:
        if result.case_id in kept:
            tally.add(result)
    return tally


def _standings(tallies: Mapping[str, Tally], mode: Mode) -> dict[str, Standing]:
    figures = {name: tally.mode_summary(mode) for name, tally in tallies.items()}
    places = ranks([own.mean for own in figures.values()])
    return {
        name: Standing(rank, own.mean, own.mean_answered, own.ci95, own.ci95_reliable)
        for (name, own), rank in zip(figures.items(), places, strict=True)
    }


def _entry(name: str, report: Report, standings: Mapping[Mode, Standing]) -> Entry:
    strict, semantic = standings.get("strict"), standings.get("semantic")
    return Entry(
        name=name,
        signature=report.signature,
        outputs=report.summary.outputs,
        missing=report.summary.missing,
        errors=report.summary.errors,
        strict=strict,
        semantic=semantic,
        rank_change=strict.rank - semantic.rank if strict and semantic else None,
    )


def _winner(names: Sequence[str], paired: Mapping[tuple[str, str], Difference]) -> str | None:
    wins = [difference.winner for difference in paired.values()]
    return next((name for name in names if wins and wins.count(name) == len(names) - 1), None)
