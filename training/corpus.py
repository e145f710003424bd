"""The labelled corpus in `calibration/corpus`, and its split by domain."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from semantic_scorer.reading.cases import read_cases
from semantic_scorer.records import Case, Labelled, Point

FOLDER = Path(__file__).parent.parent / "calibration" / "corpus"

# No adapter sees these. They choose between designs, and the default calibrations rest on them.
HELD_OUT_DOMAINS = frozenset({"pets", "office", "farming", "shops", "outdoors"})


@dataclass(frozen=True)
class Wording:
    """A point, another way to put it, and for a bullet its opposite."""

    point: Point
    reworded: str
    opposite: str | None
    abstract: bool


@dataclass(frozen=True)
class Output:
    case: Case
    wordings: tuple[Wording, ...]
    text: str
    labels: tuple[bool | None, ...]
    toss_ups: tuple[int, ...]  # labels that the first labeller left open, and a second decided
    rejected: tuple[bool, ...]
    origin: str
    style: str
    held_out: bool

    @property
    def labelled(self) -> Labelled:
        case = self.case
        return Labelled(case.case_id, self.text, case.points, self.labels, case, "model")


def read_lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def load(parts: str = "") -> list[Output]:
    """The outputs of the parts named by their letters, or of all parts.

    A part may have outputs alone, which answer the cases of the others.
    """
    cases, domains, wordings = {}, {}, defaultdict(list)
    for path in sorted(FOLDER.glob("?-cases.csv")):
        cases |= {case.case_id: case for case in read_cases(path)}
        with path.open(encoding="utf-8", newline="") as file:
            domains |= {row["case_id"]: row["domain"].lower() for row in csv.DictReader(file)}
        for row in read_lines(FOLDER / f"{path.name[0]}-points.jsonl"):
            point = Point(row["kind"], row["text"])
            wordings[row["case_id"]].append(
                Wording(point, row["reworded"], row["opposite"], row["abstract"])
            )
    return [
        Output(
            case=cases[row["case_id"]],
            wordings=tuple(wordings[row["case_id"]]),
            text=row["model_output"],
            labels=(*row["covered"], *row["asserted"]),
            toss_ups=tuple(row.get("toss_ups", ())),
            rejected=tuple(row["rejected"]),
            origin=row["origin"],
            style=row["style"],
            held_out=domains[row["case_id"]] in HELD_OUT_DOMAINS,
        )
        for letter in parts or "?"
        for file in sorted(FOLDER.glob(f"{letter}-*.jsonl"))
        if not file.name.endswith("points.jsonl")
        for row in read_lines(file)
    ]
