"""How well does each matcher agree with labels on cases that it never saw?

FOLDER holds dev/ (cases.csv, constructed.jsonl, natural.jsonl) and public/. Model results stay in
the scorer's cache, so a second run takes seconds.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import click
import numpy as np

from scripts.fit_calibrations import mismatched
from semantic_scorer import Weights, read_cases
from semantic_scorer.backends.engine import Runtime
from semantic_scorer.calibrating.agreement import agreement
from semantic_scorer.calibrating.checks import Check, Checked, check_labels, of_kind
from semantic_scorer.calibrating.fit import fit, fit_afresh
from semantic_scorer.calibrating.score_error import score_errors
from semantic_scorer.calibration import Calibration
from semantic_scorer.matching.cached_models import CachedModels
from semantic_scorer.matching.semantic import judge
from semantic_scorer.profiles import choose_calibration, profile_names, with_thresholds
from semantic_scorer.reading.labels import read_labels
from semantic_scorer.records import Labelled
from semantic_scorer.show.markdown import table
from training import corpus

PUBLIC = {
    "argkp": "dev",
    "beetle": "unseen_answers",
    "scientsbank": "unseen_questions",
    "realsumm": "dev",
}
NATURAL = {
    "polished": ("polished", "frontier"),
    "terse": ("terse",),
    "rambling": ("rambling",),
    "weak": ("weak",),
}
GAMING = ("wrong_or_empty", "keywords", "restated", "opposite")
STRICT, FIXED = "strict", "cosine at 0.75"

Verdict = Callable[[Check], bool]


def matchers(chosen: tuple[str, ...]) -> dict[str, Calibration]:
    cosine = choose_calibration("cosine", "off-the-shelf")
    every = {
        STRICT: cosine,
        FIXED: with_thresholds(cosine, 0.75, 0.75),
        "off-the-shelf cosine": cosine,
        "off-the-shelf pairs": choose_calibration("balanced", "off-the-shelf"),
    }
    names = chosen or [*every, *profile_names()]
    return {name: every.get(name) or choose_calibration(name) for name in names}


def verdict_of(name: str, calibration: Calibration) -> Verdict:
    if name == STRICT:
        return lambda check: check.strict
    return lambda check: judge(calibration, check.point, check.measured).matched


def figures(answers: list[Checked], kind: str, verdict: Verdict):
    checks = of_kind(answers, kind)
    return agreement(checks, np.array([verdict(check) for check in checks]))


def with_interval(found, figure: str) -> str:
    return "{:.3f} ({:.2f} to {:.2f})".format(getattr(found, figure), *found.ci95[figure])


def wrongly_credited(answers: list[Checked], verdict: Verdict) -> str:
    verdicts = [verdict(check) for check in of_kind(answers, "bullet") if not check.label]
    return f"{np.mean(verdicts):.1%}"


def report_outputs(title: str, styled: list[tuple[str, Labelled]], chosen, runtime) -> None:
    labelled = [item for _, item in styled]
    style = {item: name for name, item in styled}
    header = ["Bullets, macro-F1", "Natural answers", "Assumptions, F1", "Rejecters penalised"]
    rows, guards = [[title, *header]], [[title, "Other case", "Gaming", *NATURAL]]
    for name, calibration in matchers(chosen).items():
        models, verdict = CachedModels(calibration.pipeline, runtime), verdict_of(name, calibration)
        answers = list(check_labels(models, labelled))

        def of(*styles, answers=answers):
            return [answer for answer in answers if style[answer.labelled] in styles]

        rejecters = [of_kind([answer], "assumption") for answer in of("refutes")]
        innocent = [checks for checks in rejecters if not any(check.label for check in checks)]
        natural = of(*chain(*NATURAL.values()))
        rows.append(
            [
                name,
                with_interval(figures(answers, "bullet", verdict), "macro_f1"),
                f"{figures(natural, 'bullet', verdict).macro_f1:.3f}",
                with_interval(figures(answers, "assumption", verdict), "f1"),
                f"{sum(any(map(verdict, checks)) for checks in innocent)} of {len(innocent)}",
            ]
        )
        if name in profile_names():
            errors = (score_errors(of(*s), verdict, Weights())["all"] for s in NATURAL.values())
            guards.append(
                [
                    name,
                    wrongly_credited(list(check_labels(models, mismatched(labelled))), verdict),
                    wrongly_credited(of(*GAMING), verdict),
                    *(f"{error.signed:+.1f}" for error in errors),
                ]
            )
    click.echo("\n".join([*table(rows), "", *table(guards), ""]))


def dev_outputs(folder: Path) -> list[tuple[str, Labelled]]:
    cases = read_cases(folder / "dev/cases.csv")
    styled = []
    for path in sorted(folder.glob("dev/*.jsonl")):
        styles = {(r["case_id"], r["model_output"]): r["style"] for r in corpus.read_lines(path)}
        styled += [(styles[item.group, item.text], item) for item in read_labels(path, cases)]
    return styled


def sample(path: Path, pairs: int) -> list[Labelled]:
    """Whole responses, each with all of its references, until there are enough pairs."""
    labelled = read_labels(path)
    random.Random(0).shuffle(labelled)
    totals = np.cumsum([len(item.marks) for item in labelled])
    return labelled[: int(totals.searchsorted(pairs)) + 1]


def report_public(folder: Path, chosen, runtime) -> None:
    cells = defaultdict(list)
    for dataset, split in PUBLIC.items():
        train = sample(folder / f"public/{dataset}/train.jsonl", 600)
        test = sample(folder / f"public/{dataset}/{split}.jsonl", 800)
        for name, calibration in matchers(chosen).items():
            models = CachedModels(calibration.pipeline, runtime)
            if name not in (STRICT, FIXED):
                seen = list(check_labels(models, train))
                calibration = (
                    fit(seen, calibration, name)
                    if name in profile_names()
                    else fit_afresh(seen, calibration.pipeline, name)
                )
            found = figures(
                list(check_labels(models, test)), "bullet", verdict_of(name, calibration)
            )
            cells[name].append(f"{found.macro_f1:.3f}")
    rows = [["Public, macro-F1", *PUBLIC], *([name, *row] for name, row in cells.items())]
    click.echo("\n".join([*table(rows), ""]))


def report_second_labelling() -> None:
    first = {(output.case.case_id, output.text): output for output in corpus.load()}
    checks = defaultdict(list)
    for row in corpus.read_lines(corpus.FOLDER.parent / "second-labelling.jsonl"):
        output = first[row["case_id"], row["model_output"]]
        both = zip(output.case.points, output.labels, row["covered"] + row["asserted"], strict=True)
        for at, (point, label, again) in enumerate(both):
            if at not in output.toss_ups:  # The second labeller settled those.
                checks[point.kind].append(Check(row["case_id"], point, label, again, None))
    for kind, found in checks.items():
        got = agreement(found, np.array([check.strict for check in found]))
        click.echo(f"Labelled twice, {got.n} {kind}s: macro-F1 {got.macro_f1}, kappa {got.kappa}")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--part", "parts", multiple=True, type=click.Choice(["dev", "held-out", "public", "twice"])
)
@click.option("--matcher", "chosen", multiple=True, help="A row of the tables.  [default: all]")
@click.option("--backend", default="auto")
@click.option("--threads", type=int)
def main(folder: Path, parts, chosen, backend: str, threads: int | None) -> None:
    runtime = Runtime(backend, threads=threads)
    parts = parts or ("dev", "public", "twice")
    if "dev" in parts:
        report_outputs("Dev", dev_outputs(folder), chosen, runtime)
    if "held-out" in parts:
        held = [(output.style, output.labelled) for output in corpus.load() if output.held_out]
        report_outputs("Held-out domains", held, chosen, runtime)
    if "public" in parts:
        report_public(folder, chosen, runtime)
    if "twice" in parts:
        report_second_labelling()


if __name__ == "__main__":
    main()
