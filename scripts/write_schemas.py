"""Rewrite schemas/ from the records. Run it after changing a report's or calibration's fields."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from semantic_scorer.calibration import CALIBRATION_FORMAT, Calibration
from semantic_scorer.reading.labels import LABELS_FORMAT
from semantic_scorer.records import Kind
from semantic_scorer.report import REPORT_FORMAT, Report

FOLDER = Path(__file__).parent.parent / "schemas"


@dataclass(kw_only=True)
class _Label:
    format: int = LABELS_FORMAT
    labelled_by: str = "unknown"
    selection: Literal["random", "informative"] = "random"


@dataclass(kw_only=True)
class LabelledOutput(_Label):
    """A verdict for each point, in the order of `bullets` and `assumptions` or else the case's."""

    case_id: str | int
    model_output: str
    covered: list[bool | None]
    asserted: list[bool | None]
    bullets: list[str] | None = None
    assumptions: list[str] | None = None


@dataclass(kw_only=True)
class LabelledPoint(_Label):
    """A verdict on one point of one answer to a case."""

    case_id: str | int
    model_output: str
    kind: Kind
    reference: str
    label: bool | None


@dataclass(kw_only=True)
class LabelledPair(_Label):
    """A verdict on a point and a rationale, which needs no case set."""

    group: str | int
    reference: str
    response: str
    kind: Kind
    label: bool | None


def schemas() -> dict[str, dict[str, Any]]:
    """Each schema by its file's name."""
    shapes = LabelledOutput, LabelledPoint, LabelledPair
    return {
        f"report-{REPORT_FORMAT}.json": _schema("A report", REPORT_FORMAT, Report),
        f"calibration-{CALIBRATION_FORMAT}.json": _schema(
            "A calibration", CALIBRATION_FORMAT, Calibration
        ),
        f"labels-{LABELS_FORMAT}.json": _schema(
            "One line of a label file", LABELS_FORMAT, *shapes, numbered=False
        ),
    }


def _schema(title: str, version: int, *shapes: type, numbered: bool = True) -> dict[str, Any]:
    references, definitions = msgspec.json.schema_components(shapes)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"{title} of semantic-scorer",
        "properties": {"format": {"const": version}},
        "required": ["format"] if numbered else [],
        "anyOf": list(references),
        "$defs": definitions,
    }


if __name__ == "__main__":
    for name, schema in schemas().items():
        (FOLDER / name).write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")
