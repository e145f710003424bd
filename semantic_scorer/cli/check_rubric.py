"""The `check-rubric` command."""

from typing import Any

import click

from semantic_scorer import rubric_check
from semantic_scorer.case_sets import count_unknown
from semantic_scorer.cli import options, rubric_options
from semantic_scorer.cli.progress import progress
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.reading.predictions import read_predictions
from semantic_scorer.scoring import Scorer
from semantic_scorer.show.findings import render_check
from semantic_scorer.writing.atomic import check_outputs
from semantic_scorer.writing.documents import write_json


@click.command("check-rubric")
@options.cases
@click.option("--pred", metavar="FILE", multiple=True, help="Answers. Repeat it for each model.")
@click.option("--out", metavar="FILE", help="Write every finding here, as JSON.")
@options.mode
@options.pipeline
@options.thresholds
@click.option("--allow-unknown", is_flag=True, help="Go on even if most ids match no case.")
@rubric_options.columns
@rubric_options.fields
@options.runtime
def check_rubric(
    data: str, pred: tuple[str, ...], out: str | None, allow_unknown: bool, **settings: Any
) -> None:
    """Find bullets that are never covered, given away by the scenario, or repeated."""
    check_outputs([out], [data, *pred, settings["calibration"]])
    cases = read_cases(data, columns=settings.pop("columns"))
    fields = rubric_options.take_fields(settings)
    files = [read_predictions(path, **fields) for path in pred]
    size = sum(len(file) - count_unknown(cases, file, allow_unknown) for file in files)
    scorer = Scorer(**settings)
    results = scorer.results(cases, (prediction for file in files for prediction in file))
    check = rubric_check.check_rubric(scorer, cases, progress(results, size))
    if out:
        write_json(check, out)
    click.echo(render_check(check))
