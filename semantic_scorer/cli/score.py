"""The `score` command."""

import math
from typing import Any

import click

from semantic_scorer.cli import options, outputs, rubric_options
from semantic_scorer.cli.progress import progress
from semantic_scorer.plugins.ray import RayScorer
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.reading.predictions import read_predictions
from semantic_scorer.reading.text import stem
from semantic_scorer.scoring import Scorer, Scoring
from semantic_scorer.show.terminal import Disagreements, render_summary
from semantic_scorer.writing.atomic import check_outputs
from semantic_scorer.writing.documents import SCORE_PLACES, result_spool


@click.command()
@options.cases
@click.option("--pred", metavar="FILE", required=True, help="The model's answers, or - for stdin.")
@outputs.options
@click.option("--name", help="The run's name.  [default: the prediction file's stem]")
@options.mode
@options.pipeline
@options.thresholds
@click.option(
    "--labels",
    metavar="FILE",
    multiple=True,
    help="A grader's labels on some of the answers, to correct the mean with.",
)
@click.option("--fail-under", type=float, help="Exit with 1 if the mean is below this.")
@click.option("--allow-unknown", is_flag=True, help="Go on even if most ids match no case.")
@rubric_options.columns
@rubric_options.fields
@rubric_options.weights
@options.runtime
@click.option(
    "--ray", is_flag=True, help="Score on the Ray cluster in RAY_ADDRESS, or a local one."
)
def score(
    data: str,
    pred: str,
    name: str | None,
    labels: tuple[str, ...],
    fail_under: float | None,
    allow_unknown: bool,
    ray: bool,
    **settings: Any,
) -> None:
    """Score a prediction file, strict and semantic side by side."""
    if fail_under is not None and math.isnan(fail_under):
        raise click.BadParameter("it must be a number.", param_hint="--fail-under")
    paths = outputs.take_paths(settings)
    check_outputs(paths.values(), [data, pred, settings["calibration"], *labels])
    cases = read_cases(data, columns=settings.pop("columns"))
    predictions = read_predictions(pred, **rubric_options.take_fields(settings))
    labelled = [item for path in labels for item in read_labels(path, cases)] if labels else None
    scorer = Scorer(**settings)
    scoring = Scoring(scorer, cases, predictions, name or stem(pred), allow_unknown, labelled)
    results = (RayScorer(**settings) if ray else scorer).results(cases, predictions)
    disagreements = Disagreements()
    with result_spool() as spool:
        for result in progress(scoring.counted(results), scoring.size):
            disagreements.add(result)
            if paths:
                spool.add(result)
        report = scoring.report()
        outputs.write(paths, scorer, report, spool)
    click.echo(render_summary(report, disagreements.results))
    gate = report.summary.semantic or report.summary.strict
    if gate and fail_under is not None and round(gate.mean, SCORE_PLACES) < fail_under:
        click.echo(f"The mean, {gate.mean:.2f}, is below {fail_under:g}.", err=True)
        raise SystemExit(1)
