"""How often the 95% intervals cover the truth, in seeded simulations of 100 cases.

    python benchmarks/intervals.py SHARED

Scores are drawn from those of the two demo prediction files, and a grader's disagreements from
those on the labelled answers in SHARED/dev/natural.jsonl. Exits with 1 if a figure that should be
92-98% is not, or if any other is below 92%.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from semantic_scorer import Prediction, Scorer, Weights, read_cases, read_predictions
from semantic_scorer.case_sets import BUNDLED_CASES
from semantic_scorer.intervals import Floats, corrected_interval, interval
from semantic_scorer.locations import shipped
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.records import MODES
from semantic_scorer.show.text import table

SIMULATIONS, CASES = 2000, 100
# How often a sample repeats its case's usual answer. Otherwise it is drawn afresh.
REPEATS = 0.8
WEIGHTS = Weights()
BEST = WEIGHTS.best


@dataclass(frozen=True)
class Trial:
    """The ends of every simulation's interval. A `cautious` one may cover more than 98%."""

    name: str
    truth: float
    ends: Floats
    values: Floats | None = None
    cautious: bool = False

    def coverage(self, ends: Floats) -> float:
        return float(np.mean((ends[0] <= self.truth) & (self.truth <= ends[1])))


def demo_scores(scorer: Scorer) -> dict[str, Floats]:
    cases, scores = read_cases(BUNDLED_CASES), {}
    for name in ("strong", "smollm2-135m"):
        report = scorer.score(cases, read_predictions(shipped(f"data/predictions/{name}.jsonl")))
        for mode in MODES:
            scores[f"{name} {mode}"] = np.array([r.grade(mode).score for r in report.results])
    return scores


def graded_scores(scorer: Scorer, shared: Path) -> Floats:
    """A row for each labelled answer: the scorer's score, and the grader's."""
    cases = read_cases(shared / "dev/cases.csv")
    labelled = read_labels(shared / "dev/natural.jsonl", cases)
    report = scorer.score(cases, [Prediction(item.group, item.text) for item in labelled])
    rows = []
    for item, result in zip(labelled, report.results, strict=True):
        count = len(item.case.bullets)
        graded = WEIGHTS.score(result.decision_correct, item.labels[:count], item.labels[count:])
        rows.append((result.semantic.score, graded))
    return np.array(rows)


def draw(rng: np.random.Generator, population: Floats, samples: int) -> Floats:
    """Answers by simulation, case and sample."""
    shape = (SIMULATIONS, CASES, samples)
    usual = rng.integers(len(population), size=(SIMULATIONS, CASES, 1))
    fresh = rng.integers(len(population), size=shape)
    return population[np.where(rng.random(shape) < REPEATS, usual, fresh)]


def means(rng: np.random.Generator, demo: dict[str, Floats], samples: int) -> Iterator[Trial]:
    for name, scores in demo.items():
        values = draw(rng, scores, samples).mean(axis=2)
        yield Trial(f"Mean: {name}", scores.mean(), interval(values, (0, BEST)), values)


def differences(rng: np.random.Generator, demo: dict[str, Floats], samples: int) -> Iterator[Trial]:
    for mode in MODES:
        strong, weak = demo[f"strong {mode}"], demo[f"smollm2-135m {mode}"]
        first, again = (draw(rng, strong, samples).mean(axis=2) for _ in range(2))
        paired = draw(rng, strong - weak, samples).mean(axis=2)
        for name, truth, values in (
            ("strong less smollm2-135m", np.mean(strong - weak), paired),
            ("equal models", 0, first - again),
            ("equal, 30% of cases redrawn", 0, (first - again) * (rng.random(first.shape) < 0.3)),
        ):
            ends = interval(values, (-BEST, BEST))
            yield Trial(f"Difference, {mode}: {name}", truth, ends, values)


def corrections(
    rng: np.random.Generator, demo: dict[str, Floats], graded: Floats, samples: int
) -> Iterator[Trial]:
    populations = {"dev answers": graded}
    for name in ("strong", "smollm2-135m"):
        scores = demo[f"{name} semantic"]
        for grader, errors in (
            ("errors as on dev", graded[:, 1] - graded[:, 0]),
            ("97% agreement", np.repeat([0, -WEIGHTS.penalty], [97, 3])),
        ):
            given = np.repeat(scores, len(errors))
            true = np.clip(given + np.tile(errors, len(scores)), 0, BEST)
            populations[f"{name}, {grader}"] = np.column_stack([given, true])
    # The hardest case: the scores hardly vary, and the labels often show no error at all.
    ceiling = [[BEST, BEST], [BEST - 5, BEST - 5], [BEST, BEST - WEIGHTS.penalty]]
    populations["near-perfect scores, 94% agreement"] = np.repeat(ceiling, [84, 10, 6], axis=0)
    for name, population in populations.items():
        for labels in (30, 60):
            given, true = np.moveaxis(draw(rng, population, samples), -1, 0)
            picked = np.tile(np.arange(CASES * samples) < labels, (SIMULATIONS, 1))
            picked = rng.permuted(picked, axis=1).reshape(given.shape)
            _, ends = corrected_interval(
                given.mean(axis=2),
                np.ones(CASES),
                picked.mean(axis=2),
                np.sum((true - given) * picked, axis=2) / np.maximum(picked.sum(axis=2), 1),
                bounds=(0, BEST),
                verdict=WEIGHTS.penalty,
            )
            title, truth = f"Corrected: {name}, {labels} labels", population[:, 1].mean()
            # Where the labels may show no error by chance, the interval errs on the wide side.
            agreement = np.mean(population[:, 0] == population[:, 1])
            yield Trial(title, truth, ends, cautious=agreement > 0.9)


def percentile(rng: np.random.Generator, values: Floats) -> Floats:
    """The plain bootstrap's interval, for comparison."""
    counts = rng.multinomial(CASES, np.full(CASES, 1 / CASES), size=2000)
    return np.quantile(values @ counts.T / CASES, [0.025, 0.975], axis=1)


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.option("--profile")
def main(shared: Path, profile: str | None) -> None:
    scorer = Scorer(profile)
    demo, graded = demo_scores(scorer), graded_scores(scorer, shared)
    rng = np.random.default_rng(1)
    rows, failed = [["", "samples", "covers", "width", "percentile covers", ""]], False
    for samples in (1, 5):
        for trial in (
            *means(rng, demo, samples),
            *differences(rng, demo, samples),
            *corrections(rng, demo, graded, samples),
        ):
            covers, width = trial.coverage(trial.ends), np.mean(trial.ends[1] - trial.ends[0])
            plain = "-"
            if trial.values is not None:
                plain = f"{trial.coverage(percentile(rng, trial.values)):.1%}"
            good = 0.92 <= covers <= (1 if trial.cautious else 0.98)
            failed |= not good
            cells = [f"{covers:.1%}", f"{width:.1f}", plain, "" if good else "OUT OF RANGE"]
            rows.append([trial.name, str(samples), *cells])
    click.echo("\n".join(table(rows)))
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
