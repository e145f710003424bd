"""The files that `score` writes."""

import logging
from collections.abc import Mapping
from functools import partial

import click

from semantic_scorer.cli.options import together
from semantic_scorer.report import Report
from semantic_scorer.rubric_check import check_rubric
from semantic_scorer.scoring import Scorer
from semantic_scorer.show.report_markdown import render_markdown
from semantic_scorer.show.report_page import render_report
from semantic_scorer.writing.atomic import write_together
from semantic_scorer.writing.documents import ResultSpool
from semantic_scorer.writing.results import write_results

_log = logging.getLogger(__name__)

_FILES = {
    "out": "Write the JSON report here.",
    "html": "Write a page with every answer and its evidence.",
    "csv": "Write a row for each answer, for a spreadsheet.",
    "markdown": "Write the summary as Markdown.",
}

options = together(*(click.option(f"--{k}", metavar="FILE", help=v) for k, v in _FILES.items()))


def take_paths(settings: dict[str, str | None]) -> dict[str, str]:
    """Remove the output options from `settings`, and return those that were given."""
    return {name: path for name in _FILES if (path := settings.pop(name))}


def write(paths: Mapping[str, str], scorer: Scorer, report: Report, results: ResultSpool) -> None:
    """Write every file that was asked for or, if one fails, none."""
    page = ""
    if "html" in paths:
        _log.info("Checking the rubric for the page.")
        page = render_report(report, results, check_rubric(scorer, report.cases, results))
    write_together(
        [
            (paths.get("out"), partial(results.write_report, report)),
            (paths.get("html"), lambda file: file.write(page)),
            (paths.get("csv"), partial(write_results, report, results)),
            (paths.get("markdown"), lambda file: file.write(render_markdown(report, results))),
        ]
    )
