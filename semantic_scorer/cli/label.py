"""The `label` command."""

from collections.abc import Sequence
from threading import Thread
from typing import Any

import click

from semantic_scorer.cli import options, rubric_options
from semantic_scorer.cli.progress import progress
from semantic_scorer.errors import InputError
from semantic_scorer.labelling.session import Session
from semantic_scorer.labelling.spreadsheet import export as export_spreadsheet
from semantic_scorer.labelling.spreadsheet import refuse_existing
from semantic_scorer.labelling.store import LabelStore, existing_labels
from semantic_scorer.labelling.tasks import DEFAULT_RANDOM_SHARE, Task, choose_tasks
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.reading.predictions import read_predictions
from semantic_scorer.records import Case
from semantic_scorer.scoring import Scorer, Scoring
from semantic_scorer.show.text import printable
from semantic_scorer.writing.atomic import check_outputs


@click.command()
@options.cases
@click.option("--pred", metavar="FILE", required=True, help="The answers to label.")
@click.option("--labels", metavar="FILE", required=True, help="The JSONL file to start or resume.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free port]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--export", metavar="CSV", help="Write the work as a new spreadsheet, and exit.")
@click.option(
    "--labelled-by", metavar="NAME", default="human", show_default=True, help="Who is labelling."
)
@click.option(
    "--random-share",
    type=float,
    default=DEFAULT_RANDOM_SHARE,
    show_default=True,
    help="The share of answers that is drawn at random, from 0 to 1.",
)
@click.option("--allow-unknown", is_flag=True, help="Go on even if most ids match no case.")
@rubric_options.columns
@rubric_options.fields
@options.mode
@options.pipeline
@options.runtime
def label(
    data: str,
    labels: str,
    port: int,
    no_browser: bool,
    export: str | None,
    labelled_by: str,
    **choice: Any,
) -> None:
    """Label answers by hand, on a local page or in a spreadsheet."""
    if not 0 <= choice["random_share"] <= 1:
        raise click.BadParameter("it must be from 0 to 1.", param_hint="--random-share")
    if not (grader := labelled_by.strip()):
        raise click.BadParameter("it must not be empty.", param_hint="--labelled-by")
    check_outputs([labels, export], [data, choice["pred"], choice["calibration"]])
    cases = read_cases(data, columns=choice.pop("columns"))
    if export:
        refuse_existing(export)
        tasks = _tasks(cases, **choice)
        export_spreadsheet(export, tasks, existing_labels(labels, cases), grader)
        click.echo(f"Wrote {printable(export)}. Put yes or no in its label column, from the top.")
        return

    import webbrowser

    from semantic_scorer.labelling.server import HOST, listen, serve

    store = LabelStore(labels, cases, grader)
    store.labels()  # A bad file is refused before the wait for the models.
    with listen(port) as listener:
        session = Session(cases, _tasks(cases, **choice), store)
        url = f"http://{HOST}:{listener.getsockname()[1]}/"
        click.echo(f"Label at {url}")
        click.echo(f"Each label is saved at once to {printable(labels)}. Stop with Ctrl+C.")
        if not no_browser:
            # A browser that runs in the terminal returns only when it is closed.
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        serve(session, listener)


def _tasks(
    cases: Sequence[Case], pred: str, random_share: float, allow_unknown: bool, **settings: Any
) -> list[Task]:
    predictions = read_predictions(pred, **rubric_options.take_fields(settings))
    scorer = Scorer(**settings)
    scoring = Scoring(scorer, cases, predictions, pred, allow_unknown)
    results = progress(scorer.results(cases, predictions), scoring.size)
    tasks = choose_tasks(cases, results, scoring.run, random_share)
    if not tasks:
        raise InputError(f"{pred}: nothing to label. No answer is to a case that has points.")
    return tasks
