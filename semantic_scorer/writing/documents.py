"""Write reports and calibrations as JSON. This is the only place where scores are rounded."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

import msgspec

from semantic_scorer.calibration import Calibration
from semantic_scorer.reading.text import Source
from semantic_scorer.records import MODES, Result
from semantic_scorer.report import Report
from semantic_scorer.writing.atomic import atomic_write

SCORE_PLACES = 2
RATE_PLACES = 4

_SCORE_FIELDS = frozenset(
    {"mean", "means", "mean_answered", "scores", "ci95", "strict", "semantic"}
)
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode


def write_report(report: Report, path: Source) -> None:
    """Write a report atomically, as the `score` command does."""
    with result_spool() as spool, atomic_write(path) as file:
        for result in report.results:
            spool.add(result)
        spool.write_report(report, file)


def write_calibration(calibration: Calibration, path: Source) -> None:
    write_json(calibration, path)


def write_json(record: object, path: Source) -> None:
    with atomic_write(path) as file:
        dump_json(record, file)


def dump_json(record: object, file: IO[str]) -> None:
    print(_indented(msgspec.to_builtins(record)), file=file)


def dump_rounded(record: object, file: IO[str]) -> None:
    """JSON with its scores rounded as a report's are."""
    dump_json(_rounded(msgspec.to_builtins(record)), file)


class ResultSpool:
    """Results on disk, waiting for the summary that stands before them in the report."""

    def __init__(self, file: IO[str]) -> None:
        self._file = file

    def add(self, result: Result) -> None:
        fields = msgspec.to_builtins(result)
        for grade in filter(None, map(fields.get, MODES)):
            grade["score"] = round(grade["score"], SCORE_PLACES)
        self._file.write(_encode(fields) + "\n")

    def __iter__(self) -> Iterator[Result]:
        """The results so far, as the report stores them."""
        self._file.seek(0)
        return map(msgspec.json.Decoder(Result).decode, self._file)

    def write_report(self, report: Report, file: IO[str]) -> None:
        head = msgspec.to_builtins(replace(report, results=()))
        head["summary"] = _rounded(head["summary"])
        del head["results"]
        cases = ",\n    ".join(map(_encode, head.pop("cases")))
        self._file.seek(0)
        file.write(_indented(head).removesuffix("\n}"))
        file.write(f',\n  "cases": [\n    {cases}\n  ],\n  "results": [')
        for number, line in enumerate(self._file):
            file.write(f"{',' if number else ''}\n    {line[:-1]}")
        file.write("\n  ]\n}\n")


@contextmanager
def result_spool() -> Iterator[ResultSpool]:
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="\n") as file:
        yield ResultSpool(file)


def _indented(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=2)


def _rounded(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item, key) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item, name) for item in value]
    if isinstance(value, float):
        return round(value, SCORE_PLACES if name in _SCORE_FIELDS else RATE_PLACES)
    return value
