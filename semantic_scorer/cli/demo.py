"""The `demo` command."""

from typing import Any

import click

from semantic_scorer.case_sets import BUNDLED_CASES
from semantic_scorer.cli import options
from semantic_scorer.cli.score import score
from semantic_scorer.locations import shipped

_EXAMPLES = {
    "smollm2-135m": "The unedited answers of SmolLM2-135M-Instruct, a very small model.",
    "strong": "Answers written by a large model, with a few deliberate mistakes.",
}


@click.command()
@click.option(
    "--out-dir", metavar="FOLDER", help="Write a report and a page for each example here."
)
@options.mode
@options.pipeline
@options.runtime
@click.pass_context
def demo(context: click.Context, /, out_dir: str | None, **settings: Any) -> None:
    """Score the example predictions that ship in the package."""
    for name, description in _EXAMPLES.items():
        click.secho(f"== {description}\n", bold=True)
        context.invoke(
            score,
            data=str(BUNDLED_CASES),
            pred=str(shipped(f"data/predictions/{name}.jsonl")),
            out=out_dir and f"{out_dir}/{name}.json",
            html=out_dir and f"{out_dir}/{name}.html",
            **settings,
        )
        click.echo()
