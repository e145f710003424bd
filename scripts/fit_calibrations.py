"""Rebuild the calibrations in calibration/fitted, under the names in models/profiles.toml.

A released calibration must never change, so give its alias a new name there first.
"""

import random
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from semantic_scorer.backends.engine import Runtime
from semantic_scorer.calibrating.checks import check_labels, of_kind, values_of
from semantic_scorer.calibrating.fit import fit_afresh
from semantic_scorer.calibration import Calibration
from semantic_scorer.cli.progress import progress
from semantic_scorer.locations import shipped
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.profiles import (
    calibration_aliases,
    profile_names,
    shipped_pipeline,
    with_thresholds,
)
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.records import Labelled
from semantic_scorer.writing.documents import write_calibration
from training import corpus

ALIASES = ("default", "off-the-shelf", "human-public")
OFF_THE_SHELF_OUTPUTS = 300
# Half of the 5% that we allow, since the share is up to twice as high on another writer's cases.
OTHER_CASE_SHARE = 0.025
PUBLIC_SETS = ("argkp", "beetle", "realsumm", "scientsbank")
PAIRS_PER_SET = 250
PUBLIC_NOTE = "People labelled its pairs for other tasks: ArgKP, Beetle, REALSumm and SciEntsBank."


def held_out_outputs() -> list[Labelled]:
    """The outputs of the corpus that no adapter is trained on."""
    return [output.labelled for output in corpus.load() if output.held_out]


def mismatched(labelled: list[Labelled]) -> list[Labelled]:
    """Each answer beside the bullets of a random other case, none of which it should cover."""
    rng, moved = random.Random(0), []
    for item in labelled:
        other = rng.choice([other for other in labelled if other.group != item.group])
        labels = tuple(False if point.kind == "bullet" else None for point in other.points)
        moved.append(replace(other, text=item.text, labels=labels))
    return moved


def guarded(fitted: Calibration, models: CachedModels, labelled: list[Labelled]) -> Calibration:
    """Raise the bullet threshold if it credits too many answers that were written for other cases.

    Every labelled answer is on its case's topic, so the fit alone never meets that mistake.
    """
    checks = of_kind(check_labels(models, mismatched(labelled)), "bullet")
    values = values_of(checks, fitted.bullet, fitted.pipeline.unit)
    floor = float(np.quantile(values, 1 - OTHER_CASE_SHARE, method="higher"))
    if floor <= fitted.bullet.threshold:
        return fitted
    note = (
        f"Its bullet threshold was raised from {fitted.bullet.threshold:g}, so that an answer to "
        f"another case earns {OTHER_CASE_SHARE:.1%} of the bullets."
    )
    return replace(with_thresholds(fitted, floor, None), notes=(note, *fitted.notes))


def sample_pairs(path: Path, count: int) -> list[Labelled]:
    pairs = [
        replace(item, points=(point,), labels=(label,))
        for item in read_labels(path)
        for point, label in item.marks
    ]
    return random.Random(0).sample(pairs, count)


def labels_for(alias: str, public: Path | None) -> list[Labelled]:
    if alias == "default":
        return held_out_outputs()
    if alias == "off-the-shelf":
        return random.Random(0).sample(held_out_outputs(), OFF_THE_SHELF_OUTPUTS)
    files = (public / name / "train.jsonl" for name in PUBLIC_SETS)
    return [pair for path in files for pair in sample_pairs(path, PAIRS_PER_SET)]


@click.command(help=__doc__)
@click.option("--alias", "aliases", multiple=True, type=click.Choice(ALIASES), default=ALIASES)
@click.option(
    "--profile", "profiles", multiple=True, type=click.Choice(profile_names()), default=()
)
@click.option(
    "--public",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of the public sets, each as NAME/train.jsonl. human-public needs it.",
)
@click.option("--threads", type=int)
def main(aliases, profiles, public, threads) -> None:
    if "human-public" in aliases and public is None:
        raise click.UsageError("human-public needs --public.")
    for alias in aliases:
        labelled = labels_for(alias, public)
        cases = [item.case for item in labelled if item.case]
        for profile in profiles or profile_names():
            if not (name := calibration_aliases(profile).get(alias)):
                continue
            pipeline = shipped_pipeline(profile, adapted=alias == "default")
            models = CachedModels(pipeline, Runtime(threads=threads))
            answers = list(progress(check_labels(models, labelled, cases), len(labelled)))
            fitted = fit_afresh(answers, pipeline, name)
            if alias == "default":
                fitted = guarded(fitted, models, labelled)
            if alias == "human-public":
                fitted = replace(fitted, notes=(PUBLIC_NOTE, *fitted.notes))
            write_calibration(fitted, shipped(f"calibration/fitted/{name}.json"))
            click.echo(f"{name}: {fitted.bullet.threshold:g}, {fitted.assumption.threshold:g}")


if __name__ == "__main__":
    main()
