"""Options that several commands share. Their names are `Scorer`'s arguments."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from semantic_scorer.profiles import DEFAULT_PROFILE, profile_names

F = TypeVar("F", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


cases = click.option("--data", metavar="CASES", required=True, help="The case set.")

mode = click.option(
    "--mode", type=click.Choice(["both", "strict", "semantic"]), default="both", show_default=True
)

pipeline = together(
    click.option(
        "--profile",
        type=click.Choice(profile_names()),
        help=f"Which models match meaning.  [default: {DEFAULT_PROFILE}]",
    ),
    click.option(
        "--calibration",
        metavar="NAME_OR_FILE",
        help="default, human-public, a fixed name, or a file from `calibrate`.",
    ),
    click.option("--embedder", metavar="ID_OR_FOLDER", help="Your own embedding model."),
    click.option("--entailer", metavar="ID_OR_FOLDER", help="Your own entailment model."),
)

thresholds = together(
    click.option(
        "--bullet-threshold", type=float, help="A cosine in that profile, otherwise a probability."
    ),
    click.option("--assumption-threshold", type=float, help="The same, for assumptions."),
    click.option(
        "--strict-share",
        type=float,
        default=1.0,
        show_default=True,
        help="The share of a bullet's content words that strict mode needs.",
    ),
)

runtime = together(
    click.option(
        "--backend",
        type=click.Choice(["auto", "onnx", "torch"]),
        default="auto",
        show_default=True,
        help="auto is ONNX Runtime on a CPU, and sentence-transformers otherwise.",
    ),
    click.option("--device", default="cpu", show_default=True, help="Such as cuda or mps."),
    click.option("--threads", type=int, help="How many cores to use.  [default: all]"),
    click.option("--cache/--no-cache", default=True, help="Reuse model results from earlier runs."),
)
