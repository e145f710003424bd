"""Fit a calibration to labels."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from semantic_scorer.calibrating.checks import Check, Checked, count_graders, labels_of, of_kind
from semantic_scorer.calibrating.heads import FEWEST_OF_A_CLASS, fit_head, method_for
from semantic_scorer.calibrating.overlap import answer_hashes, case_hashes
from semantic_scorer.calibrating.thresholds import Objective
from semantic_scorer.calibration import Calibration, graders
from semantic_scorer.pipelines import Pipeline
from semantic_scorer.records import KINDS, Kind

Objectives = Mapping[Kind, Objective]

MACRO_F1: Objectives = dict.fromkeys(KINDS, Objective())

_log = logging.getLogger(__name__)


def fit(
    answers: Sequence[Checked], start: Calibration, name: str, objectives: Objectives = MACRO_F1
) -> Calibration:
    """`start`, moved toward the labels as far as they allow. Its notes say how far that was."""
    unit, labelled = start.pipeline.unit, [answer.labelled for answer in answers]
    checks = {kind: of_kind(answers, kind) for kind in KINDS}
    bullet, assumption = (fit_head(checks[k], unit, objectives[k], start.head(k)) for k in KINDS)
    return Calibration(
        name=name,
        pipeline=start.pipeline,
        bullet=bullet,
        assumption=assumption,
        labelled_by=count_graders(answers),
        notes=(
            f"It started from {start.name}, from labels: {graders(start.labelled_by)}.",
            *(" ".join(_note(kind, checks[kind], objectives[kind], start)) for kind in KINDS),
        ),
        fitted_cases=tuple(sorted(case_hashes(labelled).union(start.fitted_cases))),
        fitted_answers=tuple(sorted(answer_hashes(labelled).union(start.fitted_answers))),
    )


def fit_afresh(answers: Sequence[Checked], pipeline: Pipeline, name: str) -> Calibration:
    """A calibration that rests on these labels alone."""
    labelled, assumptions = [answer.labelled for answer in answers], of_kind(answers, "assumption")
    bullet = assumption = fit_head(of_kind(answers, "bullet"), pipeline.unit, Objective(), None)
    if assumptions:
        assumption = fit_head(assumptions, pipeline.unit, Objective(), None)
    shared = "Its labels hold no assumptions, so its bullet fit serves for both kinds."
    return Calibration(
        name=name,
        pipeline=pipeline,
        bullet=bullet,
        assumption=assumption,
        labelled_by=count_graders(answers),
        notes=() if assumptions else (shared,),
        fitted_cases=tuple(sorted(case_hashes(labelled))),
        fitted_answers=tuple(sorted(answer_hashes(labelled))),
    )


def _note(
    kind: Kind, checks: Sequence[Check], objective: Objective, start: Calibration
) -> Iterator[str]:
    method, yes = method_for(checks), int(labels_of(checks).sum())
    yield f"{kind.title()}s: {yes} yes and {len(checks) - yes} no."
    if method == "refitted":
        yield f"The head was refitted, and the threshold chosen for {objective}."
    elif method == "threshold":
        yield f"A refit needs {FEWEST_OF_A_CLASS} of each, so only the threshold was chosen,"
        yield f"for {objective}."
    else:
        said = {check.label for check in checks if check.measured.features}
        missing = "no" if True in said else "yes" if said else "yes or no"
        kept = f"No rationale is labelled {missing}, so the fit of {start.name} is kept."
        _log.warning("%ss: %s", kind.title(), kept)
        yield kept
