"""One reader of rows for case, prediction and label files. A file's content tells its format."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any

from semantic_scorer.errors import InputError
from semantic_scorer.reading import binary
from semantic_scorer.reading.grid import csv_cells, named_rows
from semantic_scorer.reading.json_values import BLANK, json_lines, json_sequence
from semantic_scorer.reading.row import Row, field_key, keyed_row, listed
from semantic_scorer.reading.text import Source, read_bytes, source_name, text_lines

__all__ = ["Row", "open_table", "read_rows"]

_USUAL = ("case_id", "model_output", "reference", "response", "label", "covered", "asserted")
_JSON_START = re.compile(r"\{|\[(?![^\W\d])")  # "[Draft] cases" is a title.
_JSON_NAME = re.compile(r"\.(?:json|jsonl|ndjson)(?:\.gz)?\Z", re.IGNORECASE)


def read_rows(
    path: Source, required: Collection[str] = (), known: Collection[str] = _USUAL, hint: str = ""
) -> Iterator[Row]:
    """The rows of a JSONL, JSON, CSV, TSV, XLSX or Parquet file, each with the `required` fields.

    Those and the other `known` names tell a table's header from a title above it. `hint` ends the
    message about a missing field.
    """
    header, rows = open_table(path, (*required, *known))
    if header:
        header.require(required, hint)
    for row in rows:
        row.require(required, " The row ends early." if header else hint)
        yield row


def open_table(path: Source, known: Collection[str]) -> tuple[Row | None, Iterable[Row]]:
    """The header, in a format that has one, and the rows."""
    name, data = source_name(path), read_bytes(path)
    if data.startswith(b"PAR1"):
        return None, _object_rows(name, binary.parquet_records(name, data), known)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: an .xls or encrypted workbook. Save it as plain .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        members = binary.zip_members(name, data)
        if "[Content_Types].xml" in members:
            return named_rows(name, binary.sheet_cells(name, data, known), known)
        if {"header.json", "_journal/start.json"}.intersection(members):
            return None, [Row(name, binary.inspect_log(name, data))]
        raise InputError(f"{name}: a ZIP archive of {listed(members)}. Unpack it first.")
    lines = text_lines(name, data)
    blanks = 0
    for line in lines:
        if first := line.strip(BLANK):
            break
        blanks += 1
    else:
        raise InputError(f"{name}:1: the file is empty.")
    lines = chain("\n" * blanks, [line], lines)
    if not (_JSON_START.match(first) or _JSON_NAME.search(name)):
        return named_rows(name, csv_cells(name, lines, known), known)
    spans_lines = first.startswith("[") or first.endswith(("{", "[", ","))
    return None, _object_rows(
        name, (json_sequence if spans_lines else json_lines)(name, lines), known
    )


def _object_rows(
    name: str, values: Iterable[tuple[int, Any]], known: Collection[str]
) -> Iterator[Row]:
    for line, value in values:
        where = f"{name}:{line}"
        if not isinstance(value, dict):
            raise InputError(f"{where}: expected a JSON object, not {type(value).__name__}.")
        if items := _wrapped(value, known):
            for number, item in enumerate(items, start=1):
                yield keyed_row(f"{where} (item {number})", item, known)
        else:
            yield keyed_row(where, value, known)


def _wrapped(value: dict[str, Any], known: Collection[str]) -> list[dict[str, Any]] | None:
    """The rows of an object that only wraps them, such as `{"cases": [...]}`."""
    if _has_any(value, known):
        return None
    lists = [
        items
        for items in value.values()
        if isinstance(items, list) and items and all(_has_any(item, known) for item in items)
    ]
    return lists[0] if len(lists) == 1 else None


def _has_any(value: Any, known: Collection[str]) -> bool:
    return isinstance(value, dict) and any(field_key(name) in known for name in value)
