"""What `calibrate` and `evaluate` share: label files in, checked answers out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from semantic_scorer import limits
from semantic_scorer.backends.engine import Runtime
from semantic_scorer.calibrating.checks import Checked, check_labels
from semantic_scorer.calibration import Calibration
from semantic_scorer.cli import rubric_options
from semantic_scorer.cli.options import together
from semantic_scorer.cli.progress import progress
from semantic_scorer.errors import InputError
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.pipelines import Pipeline
from semantic_scorer.profiles import choose_calibration
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.reading.labels import read_labels

_log = logging.getLogger(__name__)

options = together(
    click.option(
        "--labels", metavar="FILE", multiple=True, required=True, help="Repeat it for more files."
    ),
    click.option("--data", metavar="CASES", help="The case set, unless the labels are pairs."),
    rubric_options.columns,
)


def inputs(settings: dict[str, Any]) -> list[str | None]:
    """The files that are read, which no output may overwrite."""
    return [*settings["labels"], settings["data"], settings["calibration"]]


def take_calibration(settings: dict[str, Any]) -> Calibration:
    """Remove the pipeline options from `settings`, and return the calibration that they select."""
    names = ("profile", "calibration", "embedder", "entailer")
    return choose_calibration(*map(settings.pop, names))


def check_files(
    pipeline: Pipeline,
    labels: Sequence[str],
    data: str | None,
    columns: dict[str, str],
    strict_share: float = 1.0,
    **runtime: Any,
) -> list[Checked]:
    if not 0 < strict_share <= 1:
        raise click.BadParameter("it must be above 0 and at most 1.", param_hint="--strict-share")
    if len({Path(path).resolve() for path in labels}) < len(labels):
        raise InputError("--labels names a file twice, whose labels would count twice.")
    cases = read_cases(data, columns=columns) if data else []
    labelled = [item for path in labels for item in read_labels(path, cases) if item.marks]
    most = limits.MAX_ANSWER_CHARACTERS
    if long := sum(len(item.text) > most for item in labelled):
        _log.warning("Answers over %d characters are never scored. Left out: %d.", most, long)
        labelled = [item for item in labelled if len(item.text) <= most]
    if not labelled:
        raise InputError(f"{', '.join(labels)}: there are no labels to use.")
    models = CachedModels(pipeline, Runtime(**runtime))
    return list(progress(check_labels(models, labelled, cases, strict_share), len(labelled)))
