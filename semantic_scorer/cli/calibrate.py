"""The `calibrate` command."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from semantic_scorer.calibrating.fit import Objectives, fit
from semantic_scorer.calibrating.overlap import cautions
from semantic_scorer.calibrating.thresholds import Objective
from semantic_scorer.calibrating.validation import validate
from semantic_scorer.cli import label_files, options
from semantic_scorer.show.agreement import render_fit
from semantic_scorer.show.calibration_page import render_calibration_page
from semantic_scorer.writing.atomic import check_outputs, write_together
from semantic_scorer.writing.curves import write_curves
from semantic_scorer.writing.documents import dump_json


@click.command()
@label_files.options
@click.option("--out", metavar="CALIBRATION", required=True, help="Write the calibration here.")
@click.option("--html", metavar="FILE", help="Write a page of plots.")
@click.option("--curve", metavar="CSV", help="Write the figures at each threshold.")
@click.option("--name", help="What reports call it.  [default: the stem of --out]")
@click.option(
    "--objective",
    metavar="GOAL",
    default="macro-f1",
    show_default=True,
    help="What a threshold is chosen for: macro-f1, f1, or a floor such as precision:0.9.",
)
@click.option("--assumption-objective", metavar="GOAL", help="Another, for assumptions only.")
@options.pipeline
@options.runtime
def calibrate(
    out: str,
    html: str | None,
    curve: str | None,
    name: str | None,
    objective: str,
    assumption_objective: str | None,
    **settings: Any,
) -> None:
    """Fit the semantic verdicts to your labels, starting from --calibration."""
    objectives: Objectives = {
        "bullet": Objective.parse(objective),
        "assumption": Objective.parse(assumption_objective or objective),
    }
    check_outputs([out, html, curve], label_files.inputs(settings))
    start = label_files.take_calibration(settings)
    answers = label_files.check_files(start.pipeline, **settings)
    warned = cautions([answer.labelled for answer in answers], start)
    fitted = fit(answers, start, name or Path(out).stem, objectives)
    kinds = validate(answers, start, fitted, objectives)
    write_together(
        [
            (out, partial(dump_json, fitted)),
            (curve, partial(write_curves, kinds, fitted.pipeline.unit)),
            (html, lambda file: file.write(render_calibration_page(fitted, start, kinds, warned))),
        ]
    )
    click.echo(render_fit(fitted, start, kinds))
