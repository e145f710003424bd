"""How much sooner does `label` reach the scorer's mistakes than a random order would?

FOLDER holds dev/cases.csv and labelled outputs in dev/*.jsonl, which stand in for the person's.
"""

from pathlib import Path

import click

from semantic_scorer import Prediction, Scorer, read_cases
from semantic_scorer.labelling.tasks import DEFAULT_RANDOM_SHARE, answer_key, choose_tasks
from semantic_scorer.profiles import DEFAULT_PROFILE, profile_names
from semantic_scorer.reading.labels import read_labels

FIRST = 40


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--profile", type=click.Choice(profile_names()), default=DEFAULT_PROFILE)
def main(folder: Path, profile: str) -> None:
    cases = read_cases(folder / "dev/cases.csv")
    given = [
        item for path in sorted(folder.glob("dev/*.jsonl")) for item in read_labels(path, cases)
    ]
    labels = {answer_key(item.group, item.text): item.labels for item in given}
    report = Scorer(profile).score(cases, [Prediction(item.group, item.text) for item in given])
    tasks = choose_tasks(cases, report.results, report.run, DEFAULT_RANDOM_SHARE)
    informative = [task for task in tasks if task.selection == "informative"]
    click.echo(report.signature)
    for name, chosen in [(f"first {FIRST} informative", informative[:FIRST]), ("all", tasks)]:
        wrong = [
            match.matched != label
            for task in chosen
            for match, label in zip(task.matches, labels[task.key], strict=True)
            if label is not None
        ]
        click.echo(f"{name}: {sum(wrong)} of {len(wrong)} wrong, {sum(wrong) / len(wrong):.1%}")


if __name__ == "__main__":
    main()
