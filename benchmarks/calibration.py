"""How many labels `calibrate` needs, and whether it follows a stricter or more lenient grader.

FOLDER holds dev/cases.csv and model-labelled outputs in dev/*.jsonl. Every figure is on cases that
the fit never saw: five folds of those by case or, with --corpus, the corpus's held-out outputs.

The graders are simulated, by rules that change the bullet labels and never see the scorer.
"""

import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click
import numpy as np

from scripts.fit_calibrations import held_out_outputs
from semantic_scorer import read_cases
from semantic_scorer.backends.engine import Runtime
from semantic_scorer.calibrating.agreement import agreement
from semantic_scorer.calibrating.checks import check_labels, of_kind, verdicts_of
from semantic_scorer.calibrating.heads import fit_head
from semantic_scorer.calibrating.overlap import cautions
from semantic_scorer.calibrating.thresholds import Objective
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.parsing.words import keywords, words
from semantic_scorer.profiles import choose_calibration
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.show.text import table

FOLDS = 5
DRAWS = 10
SIZES = (0, 20, 60, 100, None)
GRADED = 60


def word_share(check, answer):
    wanted = keywords(check.point.text)
    return len(set(wanted) & set(words(answer.labelled.text))) / len(wanted)


def bullet_labels(answer):
    return [check.label for check in of_kind([answer], "bullet")]


def chance(check, answer):
    return random.Random(check.point.text + answer.labelled.text).random()


GRADERS = {
    "unchanged": lambda c, a: c.label,
    "stricter: also wants half of the words": lambda c, a: c.label and word_share(c, a) >= 0.5,
    "stricter: all bullets or none": lambda c, a: all(bullet_labels(a)),
    "stricter: refuses half at random": lambda c, a: c.label and chance(c, a) < 0.5,
    "lenient: one of the words will do": lambda c, a: c.label or word_share(c, a) > 0,
    "lenient: one bullet earns all": lambda c, a: any(bullet_labels(a)),
    "lenient: grants half at random": lambda c, a: c.label or chance(c, a) < 0.5,
}


def regraded(answers, grader):
    return [replace(c, label=grader(c, a)) for a in answers for c in of_kind([a], "bullet")]


def folds(answers, rng):
    cases = sorted({answer.labelled.group for answer in answers})
    rng.shuffle(cases)
    for fold in range(FOLDS):
        unseen = cases[fold::FOLDS]
        yield (
            [answer for answer in answers if answer.labelled.group not in unseen],
            [answer for answer in answers if answer.labelled.group in unseen],
        )


def draws(start, answers, unseen, size, grader):
    """For each draw of `size` outputs, the agreement with the grader on unseen cases."""
    unit = start.pipeline.unit
    for seed in range(DRAWS):
        rng, checks, verdicts = random.Random(seed), [], []
        for pool, test in [(answers, unseen)] if unseen else folds(answers, rng):
            sample = pool if size is None else rng.sample(pool, size)
            head = fit_head(regraded(sample, grader), unit, Objective(), start.bullet)
            checks += (held := regraded(test, grader))
            verdicts.append(verdicts_of(held, head, unit))
        yield agreement(checks, np.concatenate(verdicts))


def spread(values, style):
    return [format(figure(values), style) for figure in (fmean, min, max)]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--profile")
@click.option("--calibration", help="The one to start from.")
@click.option("--corpus", is_flag=True, help="Fit on all of dev, and test on the corpus.")
def main(folder, profile, calibration, corpus) -> None:
    start = choose_calibration(profile, calibration)
    models = CachedModels(start.pipeline, Runtime())
    cases = read_cases(folder / "dev/cases.csv")
    dev = [item for path in sorted(folder.glob("dev/*.jsonl")) for item in read_labels(path, cases)]
    other = held_out_outputs() if corpus else []
    cautions(other or dev, start)
    answers, unseen = (list(check_labels(models, items, cases)) for items in (dev, other))
    click.echo(f"{start.name}, {start.pipeline}, {DRAWS} draws\n")

    rows = [["Outputs labelled", "bullet macro-F1", "least", "most"]]
    for size in SIZES:
        found = [
            draw.macro_f1 for draw in draws(start, answers, unseen, size, GRADERS["unchanged"])
        ]
        rows.append(["all" if size is None else str(size), *spread(found, ".3f")])
    click.echo("\n".join(table(rows)) + "\n")

    before = next(draws(start, answers, unseen, 0, GRADERS["unchanged"])).matched
    rows = [[f"Grader of {GRADED} outputs", "says yes", "bullets credited", "least", "most"]]
    for name, grader in GRADERS.items():
        found = list(draws(start, answers, unseen, GRADED, grader))
        change = spread([draw.matched / before - 1 for draw in found], "+.0%")
        rows.append([name, f"{found[0].yes / found[0].n:.0%}", *change])
    click.echo("\n".join(table(rows)))


if __name__ == "__main__":
    main()
