"""Options for files and rubrics that are not the card's. Their names are the library's."""

from typing import Any

import click

from semantic_scorer.cli.options import together
from semantic_scorer.rubric import Weights


def _columns(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {column: header for column, _, header in (pair.partition("=") for pair in pairs)}
    if not all(columns.values()):
        raise click.BadParameter("write it as OURS=YOURS, such as case_id=ID.")
    return columns


def _weights(_: click.Context, __: click.Parameter, text: str | None) -> Weights | None:
    if text is None:
        return None
    try:
        decision, coverage, penalty = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("it takes three numbers, such as 70,25,25.") from None
    return Weights(decision, coverage, penalty)


columns = click.option(
    "--column",
    "columns",
    metavar="OURS=YOURS",
    multiple=True,
    callback=_columns,
    help="A column of the case set that has another name, such as case_id=ID. Repeatable.",
)

fields = together(
    click.option("--id-field", metavar="NAME", help="Where a prediction has its case id."),
    click.option("--output-field", metavar="NAME", help="Where a prediction has its answer."),
    click.option("--run", metavar="NAME", help="Which run to read, of a file that has several."),
)


def take_fields(settings: dict[str, Any]) -> dict[str, Any]:
    """Remove what `fields` put in a command's settings, for `read_predictions`."""
    return {name: settings.pop(name) for name in ("id_field", "output_field", "run")}


weights = click.option(
    "--weights",
    metavar="DECISION,COVERAGE,PENALTY",
    callback=_weights,
    help="The rubric's points.  [default: 70,25,25]",
)
