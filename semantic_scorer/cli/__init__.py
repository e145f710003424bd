"""The command line. Commands parse options, call the library and print."""

import io
import logging
import sys
from typing import Any

import click

from semantic_scorer.cli.calibrate import calibrate
from semantic_scorer.cli.check_rubric import check_rubric
from semantic_scorer.cli.compare import compare
from semantic_scorer.cli.demo import demo
from semantic_scorer.cli.evaluate import evaluate
from semantic_scorer.cli.label import label
from semantic_scorer.cli.prompts import prompts
from semantic_scorer.cli.score import score
from semantic_scorer.errors import ResourceError, ScorerError
from semantic_scorer.show.text import printable
from semantic_scorer.version import __version__


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + printable(record.getMessage()), err=True)


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        log, handler = logging.getLogger("semantic_scorer"), _Stderr()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # The reader went away, which click ends quietly.
        except (ScorerError, OSError) as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(getattr(error, "exit_code", ResourceError.exit_code))
        finally:
            log.removeHandler(handler)


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Score decisions and rationales against a rubric, by keyword and by meaning."""


main.add_command(score)
main.add_command(demo)
main.add_command(compare)
main.add_command(calibrate)
main.add_command(evaluate)
main.add_command(label)
main.add_command(prompts)
main.add_command(check_rubric)
