"""Plot agreement on the held-out domains against the amount of training data.

It runs the first stage of `docs/training.md` for the small model on shares of the training cases,
and keeps each result in .work/, so it can be stopped and run again.
"""

import json
import subprocess
import sys
from math import log
from pathlib import Path

import click

from semantic_scorer.profiles import shipped_pipeline
from training.train import trained_on

SHARES = (0.03, 0.1, 0.3, 1.0)
PASSES = ("acdefg", "bhijk")
RECIPE = ("--pass", PASSES[0], "--pass", PASSES[1], "--rate", "1.2e-3")
SERIES = {
    "bullets": ("Bullets, macro-F1", "#1f62c4"),
    "natural": ("Natural answers alone", "#17713f"),
    "assumptions": ("Assumptions, F1", "#a85a00"),
}


def agreement(share: float, public: Path) -> dict[str, float]:
    adapter = Path(".work") / ("small-first" if share == 1 else f"small-{share * 100:.0f}-percent")
    figures = adapter.with_suffix(".json")
    if not figures.exists():
        model = shipped_pipeline("fast", adapted=False).entailers[0].name
        command = [sys.executable, "-m", "training.train", model, f"{adapter}.safetensors", *RECIPE]
        output = subprocess.check_output([*command, "--share", str(share), "--public", public])
        figures.write_bytes(output.splitlines()[-1])
    return json.loads(figures.read_bytes())


def plot(rows: dict[int, dict[str, float]]) -> str:
    def x(outputs):
        return round(60 + 380 * log(outputs / min(rows)) / log(max(rows) / min(rows)))

    def y(figure):
        return round(20 + 240 * (1 - figure) / 0.8)

    marks = ['<rect width="640" height="310" fill="white"/>']
    for tick in (0.2, 0.4, 0.6, 0.8, 1.0):
        marks.append(f'<path d="M50 {y(tick)}H450" stroke="#dcdfe3"/>')
        marks.append(f'<text x="20" y="{y(tick) + 4}">{tick}</text>')
    marks += [f'<text x="{x(size)}" y="280" text-anchor="middle">{size}</text>' for size in rows]
    marks.append('<text x="250" y="300" text-anchor="middle">Labelled outputs in training</text>')
    for line, (name, (title, colour)) in enumerate(SERIES.items()):
        points = " ".join(f"{x(size)},{y(row[name])}" for size, row in rows.items())
        last = rows[max(rows)][name]
        marks.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        marks.append(
            f'<text x="455" y="{58 + 18 * line}" fill="{colour}">{last:.2f} {title}</text>'
        )
    opening = '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="310"'
    return "\n".join([f'{opening} font-family="sans-serif" font-size="12">', *marks, "</svg>\n"])


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
def main(folder: Path, out: Path) -> None:
    parts = "".join(PASSES)
    rows = {len(trained_on(parts, share)): agreement(share, folder / "public") for share in SHARES}
    for size, row in rows.items():
        click.echo(f"{size} outputs: {row}")
    out.write_text(plot(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
