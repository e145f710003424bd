"""Do ONNX Runtime and sentence-transformers give the same verdicts? FOLDER holds dev/."""

from pathlib import Path

import click

from semantic_scorer import Prediction, Scorer, read_cases
from semantic_scorer.profiles import DEFAULT_PROFILE, profile_names
from semantic_scorer.reading.labels import read_labels


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--profile", type=click.Choice(profile_names()), default=DEFAULT_PROFILE)
def main(folder: Path, profile: str) -> None:
    cases = read_cases(folder / "dev/cases.csv")
    labelled = [item for path in folder.glob("dev/*.jsonl") for item in read_labels(path, cases)]
    predictions = [Prediction(item.group, item.text) for item in labelled]
    onnx, torch = (
        [
            match
            for result in Scorer(profile, backend=backend).results(cases, predictions)
            for match in result.semantic.bullets + result.semantic.assumptions
        ]
        for backend in ("onnx", "torch")
    )
    pairs = list(zip(onnx, torch, strict=True))
    same = sum(one.matched == other.matched for one, other in pairs)
    gap = max(abs(one.probability - other.probability) for one, other in pairs)
    click.echo(
        f"{profile}: {same} of {len(pairs)} verdicts agree; largest probability gap {gap:.4f}"
    )


if __name__ == "__main__":
    main()
