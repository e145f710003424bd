"""The `prompts` command."""

import json
import sys
from contextlib import nullcontext

import click

from semantic_scorer.cli import options
from semantic_scorer.decisions import label_set
from semantic_scorer.prompts import prompt
from semantic_scorer.reading.cases import read_cases
from semantic_scorer.writing.atomic import atomic_write, check_outputs


@click.command()
@options.cases
@click.option("--out", metavar="FILE", help="Write here, not to stdout.")
def prompts(data: str, out: str | None) -> None:
    """Write a prompt for each case, as JSON lines."""
    check_outputs([out], [data])
    cases = read_cases(data)
    labels = label_set(cases)
    with atomic_write(out) if out else nullcontext(sys.stdout) as file:
        for case in cases:
            print(json.dumps({"case_id": case.case_id, "prompt": prompt(case, labels)}), file=file)
