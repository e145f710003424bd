"""The `prompts` command."""

import json
import sys
from contextlib import nullcontext

import click

from semantic_scorer.cli import options, rubric_options
from semantic_scorer.prompts import prompts_by_id
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.writing.atomic import atomic_write, check_outputs
from semantic_scorer.writing.batch_requests import ANTHROPIC_MAX_TOKENS, BATCH_FORMATS, batch_file


@click.command()
@options.cases
@click.option("--out", metavar="FILE", help="Write here, not to stdout.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["plain", *BATCH_FORMATS]),
    default="plain",
    show_default=True,
    help="JSON lines of case_id and prompt, or the requests of a batch API.",
)
@click.option("--model", metavar="NAME", help="The model that a batch asks.")
@click.option(
    "--max-tokens",
    type=click.IntRange(min=1),
    help=f"A limit on each answer.  [default: none, or {ANTHROPIC_MAX_TOKENS} for anthropic]",
)
@rubric_options.columns
def prompts(
    data: str,
    out: str | None,
    form: str,
    model: str | None,
    max_tokens: int | None,
    columns: dict[str, str],
) -> None:
    """Write a prompt for each case, plain or as a batch of requests."""
    if form != "plain" and not model:
        raise click.UsageError(f"--format {form} needs --model.")
    if form == "plain" and (model or max_tokens):
        raise click.UsageError("--model and --max-tokens are for a batch. Add --format.")
    check_outputs([out], [data])
    texts = prompts_by_id(read_cases(data, columns=columns))
    if model:
        content = batch_file(texts, form, model, max_tokens)
    else:
        rows = ({"case_id": case_id, "prompt": text} for case_id, text in texts.items())
        content = "".join(json.dumps(row) + "\n" for row in rows)
    with atomic_write(out) if out else nullcontext(sys.stdout) as file:
        file.write(content)
