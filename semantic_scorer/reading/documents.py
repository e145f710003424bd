"""Read the JSON files that we write ourselves: reports and calibrations."""

import math
from typing import TypeVar

import msgspec

from semantic_scorer.calibration import CALIBRATION_FORMAT, Calibration
from semantic_scorer.errors import InputError
from semantic_scorer.pipelines import FEATURE_VERSION
from semantic_scorer.reading.json_values import parse_json
from semantic_scorer.reading.text import Source, read_text, source_name
from semantic_scorer.report import REPORT_FORMAT, Report

T = TypeVar("T")


def read_report(path: Source) -> Report:
    """A report that `score` wrote."""
    return _read(path, Report, REPORT_FORMAT)


def read_calibration(path: Source) -> Calibration:
    """A calibration that `calibrate` wrote."""
    calibration = _read(path, Calibration, CALIBRATION_FORMAT)
    pipeline = calibration.pipeline
    if pipeline.features > FEATURE_VERSION:
        raise InputError(f"{path}: its features are from a newer version. Upgrade semantic-scorer.")
    for head in (calibration.bullet, calibration.assumption):
        if len(head.weights) != len(pipeline.feature_names):
            raise InputError(f"{path}: a head needs a weight for each of {pipeline.feature_names}.")
        if not all(map(math.isfinite, (*head.weights, head.intercept, head.threshold))):
            raise InputError(f"{path}: a head's numbers must be finite.")
    return calibration


def _read(path: Source, kind: type[T], newest: int) -> T:
    noun = kind.__name__.lower()
    try:
        document = parse_json(source_name(path), read_text(path))
    except InputError as error:
        raise InputError(f"{error} A {noun} was expected.") from error
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path}: not a {noun}: it has no format number.")
    if version > newest:
        raise InputError(
            f"{path}: this {noun} has format {version}, and this version reads up to {newest}. "
            "Upgrade semantic-scorer."
        )
    try:
        return msgspec.convert(document, kind)
    except (msgspec.ValidationError, InputError, UnicodeError) as error:
        raise InputError(f"{path}: not a {noun}: {str(error).rstrip('.')}.") from error
