"""The `compare` command."""

from collections import Counter
from collections.abc import Sequence

import click

from semantic_scorer.comparing.comparison import compare_reports
from semantic_scorer.reading.documents import read_report
from semantic_scorer.report import Report
from semantic_scorer.show.comparison import render_markdown, render_text
from semantic_scorer.show.comparison_page import render_comparison_page
from semantic_scorer.writing.atomic import check_outputs, write_together
from semantic_scorer.writing.documents import dump_rounded


@click.command()
@click.argument("paths", metavar="REPORT [REPORT...]", nargs=-1, required=True)
@click.option("--out", metavar="FILE", help="Write the comparison as JSON.")
@click.option("--html", metavar="FILE", help="Write it as a page that opens offline.")
@click.option("--markdown", metavar="FILE", help="Write it as Markdown.")
@click.option("--common-cases", is_flag=True, help="Keep only cases that every report answered.")
@click.option(
    "--allow-mismatch", is_flag=True, help="Go on even if cases, rubric or calibration differ."
)
def compare(
    paths: tuple[str, ...],
    out: str | None,
    html: str | None,
    markdown: str | None,
    **options: bool,
) -> None:
    """Rank reports, and test whether their differences are real."""
    check_outputs([out, html, markdown], paths)
    reports = _named(paths, [read_report(path) for path in paths])
    comparison = compare_reports(reports, **options)
    cases = reports[comparison.leaderboard[0].name].cases
    write_together(
        [
            (out, lambda file: dump_rounded(comparison, file)),
            (html, lambda file: file.write(render_comparison_page(comparison, cases))),
            (markdown, lambda file: file.write(render_markdown(comparison))),
        ]
    )
    click.echo(render_text(comparison))


def _named(paths: Sequence[str], reports: Sequence[Report]) -> dict[str, Report]:
    """Each report under its run's name or, where runs share a name, under its path."""
    runs = Counter(report.run.name for report in reports)
    named: dict[str, Report] = {}
    for place, (path, report) in enumerate(zip(paths, reports, strict=True), 1):
        name = report.run.name if runs[report.run.name] == 1 else path
        while name in named:
            name += f" ({place})"
        named[name] = report
    return named
