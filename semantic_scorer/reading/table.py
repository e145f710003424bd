"""One reader of rows for case, prediction and label files."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from semantic_scorer.errors import InputError
from semantic_scorer.reading.text import Source, json_lines, read_text


@dataclass(frozen=True, slots=True)
class Row:
    """One record of a file, with its place as `file:line`."""

    where: str
    fields: dict[str, Any]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.where}: {cause}")

    def text(self, name: str) -> str:
        """A field as trimmed text, which is empty if the field is absent."""
        value = self.fields.get(name)
        return "" if value is None else str(value).strip()


def read_rows(path: Source, required: tuple[str, ...] = ()) -> Iterator[Row]:
    """The rows of a JSONL or CSV file, each of which has the `required` fields."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        for line, fields in json_lines(path, text):
            _require(f"{path}:{line}", "field", required, list(fields))
            yield Row(f"{path}:{line}", fields)
        return
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    try:
        header = [name.strip() for name in next(reader)]
        _require(f"{path}:1", "column", required, header)
        line = reader.line_num + 1
        for cells in reader:
            if any(cells[len(header) :]):
                raise InputError(f"{path}:{line}: more cells than the header has columns.")
            if any(cells):
                yield Row(f"{path}:{line}", dict(zip(header, cells, strict=False)))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{reader.line_num}: broken CSV ({error}).") from error


def _require(where: str, noun: str, required: tuple[str, ...], found: list[str]) -> None:
    if missing := [name for name in required if name not in found]:
        raise InputError(f"{where}: no {noun} {', '.join(missing)}. Found {', '.join(found)}.")
