"""The `evaluate` command."""

from typing import Any

import click

from semantic_scorer.calibrating import evaluation
from semantic_scorer.cli import label_files, options, rubric_options
from semantic_scorer.profiles import with_thresholds
from semantic_scorer.rubric import Weights
from semantic_scorer.show.agreement import render_evaluation
from semantic_scorer.writing.atomic import check_outputs
from semantic_scorer.writing.documents import write_json


@click.command()
@label_files.options
@click.option("--out", metavar="FILE", help="Write the figures as JSON.")
@options.pipeline
@options.thresholds
@rubric_options.weights
@options.runtime
def evaluate(
    out: str | None,
    bullet_threshold: float | None,
    assumption_threshold: float | None,
    weights: Weights | None,
    **settings: Any,
) -> None:
    """Measure how well strict and semantic mode agree with labels."""
    check_outputs([out], label_files.inputs(settings))
    calibration = label_files.take_calibration(settings)
    adjusted = with_thresholds(calibration, bullet_threshold, assumption_threshold)
    answers = label_files.check_files(calibration.pipeline, **settings)
    result = evaluation.evaluate(answers, calibration, adjusted, weights)
    if out:
        write_json(result, out)
    click.echo(render_evaluation(result))
