"""Whether Ray changes a report, on the answers in SHARED/dev with the cache off.

    python benchmarks/ray_agreement.py SHARED [PROFILE...]

Every profile is run unless some are named. Exits with 1 if any two reports differ.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

from semantic_scorer.profiles import profile_names


@click.command()
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.argument("profiles", nargs=-1, type=click.Choice(profile_names()))
def main(shared: Path, profiles: tuple[str, ...]) -> None:
    files = sorted((shared / "dev").glob("*.jsonl"))
    answers = [line for file in files for line in file.read_bytes().splitlines()]
    agreed = []
    with tempfile.TemporaryDirectory() as folder:
        pred, out = Path(folder, "dev.jsonl"), Path(folder, "report.json")
        pred.write_bytes(b"\n".join(answers))
        score = [sys.executable, "-m", "semantic_scorer", "score", "--no-cache"]
        score += ["--data", shared / "dev/cases.csv", "--pred", pred, "--out", out]
        for profile in profiles or profile_names():
            reports = set()
            for flags in ([], ["--ray"]):
                command = [*score, "--profile", profile, *flags]
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                reports.add(out.read_bytes())
            agreed.append(len(reports) == 1)
            print(f"{profile}: {len(answers)} answers, {'same bytes' if agreed[-1] else 'DIFFER'}")
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
