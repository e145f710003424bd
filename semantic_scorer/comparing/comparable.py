"""Whether reports can be compared, and on what."""

import logging
from collections.abc import Iterator, Mapping

from semantic_scorer.errors import InputError
from semantic_scorer.records import MODES, Mode
from semantic_scorer.report import Report, Run

_log = logging.getLogger(__name__)


def shared_modes(reports: Mapping[str, Report]) -> tuple[Mode, ...]:
    modes = tuple(mode for mode in MODES if all(mode in r.run.modes for r in reports.values()))
    if not modes:
        found = (f"{name} has {' and '.join(r.run.modes)}" for name, r in reports.items())
        raise InputError(f"The reports share no mode: {', '.join(found)}. Use one --mode for all.")
    for name, report in reports.items():
        if any(len(other.run.modes) > len(report.run.modes) for other in reports.values()):
            _log.warning("%s has only %s scores, so only those are compared.", name, *modes)
    return modes


def shared_cases(reports: Mapping[str, Report], answered: bool) -> set[str]:
    """The ids of the cases that every report has, or has a scored answer to."""
    each = [
        {result.case_id for result in report.results if result.status == "scored"}
        if answered
        else {case.case_id for case in report.cases}
        for report in reports.values()
    ]
    if shared := set.intersection(*each):
        return shared
    raise InputError(f"No case is {'answered ' if answered else ''}in every report.")


def mismatches(reports: Mapping[str, Report], modes: tuple[Mode, ...]) -> Iterator[str]:
    """Each setting that would give the same answers different scores in different reports."""
    (first, expected), *others = ((name, _settings(r.run, modes)) for name, r in reports.items())
    for name, settings in others:
        for what, value in settings.items():
            if value != expected[what]:
                yield f"The {what} differ: {expected[what]} in {first}, {value} in {name}."


def _settings(run: Run, modes: tuple[Mode, ...]) -> dict[str, str]:
    settings = {
        "cases": run.cases_hash,
        "rubric weights": str(run.weights),
    }
    if "strict" in modes:
        settings["strict shares"] = f"{run.strict_share:g}"
    if "semantic" in modes:
        # The fingerprint covers the pipeline, and stays when a calibration is renamed.
        calibration, used = run.calibration, run.thresholds
        settings["calibrations"] = f"#{calibration.fingerprint}" if calibration else "none"
        settings["thresholds"] = f"{used.bullet:g}/{used.assumption:g}" if used else "none"
    return settings
