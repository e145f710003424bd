"""Whole-process time and peak memory, beside the baseline in the same run.

FOLDER holds baseline.py. The answers are distinct natural ones from the corpus, with their rubrics
cut to three bullets and one or two assumptions, the size of the card's. Run it on a quiet machine.
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import click

from semantic_scorer.locations import cache_folder
from semantic_scorer.profiles import DEFAULT_PROFILE, profile_names
from training import corpus

STYLES = ("polished", "terse", "rambling", "weak")
PARTS = ("start", "baseline", "scale", "strict")


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.mebibytes:.0f} MiB"


def run(*arguments) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{arguments} failed")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - began, usage.ru_maxrss / unit)


class Workload:
    def __init__(self, folder: Path) -> None:
        self.folder, self.cases = folder, folder / "cases.csv"
        natural = [output for output in corpus.load() if output.style in STYLES]
        self._outputs = list({output.text: output for output in natural}.values())
        # Shuffled by case, so that a case has several answers, as in the dev set.
        self._outputs.sort(key=lambda output: random.Random(output.case.case_id).random())
        scenario = ("initial_state", "event_sequence", "time_progression", "model_claim")
        columns = ("case_id", "expected_decision", *scenario)
        with self.cases.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*columns, "expected_rationale_bullets", "disallowed_assumptions"])
            for at, case in enumerate(dict.fromkeys(output.case for output in self._outputs)):
                points = case.bullets[:3], case.assumptions[: 1 + at % 2]
                writer.writerow(
                    [*(getattr(case, name) for name in columns), *map("|".join, points)]
                )

    def predictions(self, size: int) -> Path:
        """Past the corpus's size the answers repeat, which is only fair in strict mode."""
        path = self.folder / f"{size}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for output in islice(cycle(self._outputs), size):
                row = {"case_id": output.case.case_id, "model_output": output.text}
                print(json.dumps(row), file=file)
        return path

    def score(self, size: int, *options: str) -> Cost:
        files = "--data", self.cases, "--pred", self.predictions(size), "--out", self.folder / "out"
        return run("-m", "semantic_scorer", "score", *files, *options)


def empty_the_cache(folder: Path) -> None:
    """Point later runs at a cache with the exported models and no results."""
    folder.mkdir()
    for exports in cache_folder().glob("onnx-*"):
        (folder / exports.name).symlink_to(exports)
    os.environ["SEMANTIC_SCORER_CACHE"] = str(folder)


def against_baseline(work: Workload, program: Path, profiles, size: int) -> None:
    baseline = run(program, work.cases, work.predictions(size), work.folder / "out")
    click.echo(f"{size} answers, baseline: {baseline}")
    for profile in profiles:
        cost = work.score(size, "--profile", profile, "--no-cache")
        click.echo(f"{size} answers, {profile}: {cost}, {baseline.seconds / cost.seconds:.1f}x")
    empty_the_cache(work.folder / "cache")
    work.score(size, "--profile", profiles[0])
    again = work.score(size, "--profile", profiles[0])
    click.echo(f"second run, {profiles[0]}: {again}, {baseline.seconds / again.seconds:.0f}x")


def growth(work: Workload, size: int, *options: str) -> tuple[Cost, Cost]:
    small, large = (work.score(answers, *options) for answers in (size, 10 * size))
    click.echo(
        f"{options[1]}: {size} answers {small}; {10 * size} answers {large}; "
        f"time {large.seconds / small.seconds:.1f}x, "
        f"memory {large.mebibytes / small.mebibytes:.2f}x"
    )
    return small, large


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--profile", "profiles", multiple=True, type=click.Choice(profile_names()))
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--size", default=500, show_default=True, help="Answers beside the baseline.")
def main(folder: Path, profiles, parts, size: int) -> None:
    profiles = profiles or list(dict.fromkeys([DEFAULT_PROFILE, *profile_names()]))
    with tempfile.TemporaryDirectory() as scratch:
        work = Workload(Path(scratch))
        for profile in profiles:
            work.score(1, "--profile", profile, "--no-cache")  # Downloads and exports go here.
        if "start" in parts:
            importing = min(run("-c", "import sentence_transformers").seconds for _ in range(2))
            click.echo(f"import sentence_transformers: {importing:.1f} s")
            for profile in profiles:
                click.echo(
                    f"1 answer, {profile}: {work.score(1, '--profile', profile, '--no-cache')}"
                )
        if "strict" in parts:
            small, large = growth(work, 10_000, "--mode", "strict")
            added = (work.predictions(100_000).stat().st_size * 0.9) / 2**20
            ratio = (large.mebibytes - small.mebibytes) / added
            click.echo(f"strict: memory grew by {ratio:.1f} times what the file did")
        if "baseline" in parts:
            against_baseline(work, folder / "baseline.py", profiles, size)
        if "scale" in parts:
            for profile in profiles:
                growth(work, 180, "--profile", profile, "--no-cache")


if __name__ == "__main__":
    main()
