"""Bytes to text, and text to JSON lines."""

import io
import json
import logging
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from semantic_scorer.errors import InputError

Source = str | PathLike[str]

_log = logging.getLogger(__name__)


def read_text(path: Source) -> str:
    import chardet

    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    encoding = chardet.detect(
        data, include_encodings=encodings, max_bytes=len(data) + 1, compat_names=False
    )["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not readable as text. Save it as UTF-8.") from error
    if encoding == "cp1252" and not text.isascii():
        _log.warning("%s: read as Windows-1252. If accents look wrong, save it as UTF-8.", path)
    if not text or text.isspace():
        raise InputError(f"{path}:1: the file is empty.")
    return text


def json_lines(path: Source, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object."""
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}:{number}: broken JSON at column {error.colno} ({error.msg})."
            ) from error
        if not isinstance(row, dict):
            raise InputError(f"{path}:{number}: expected a JSON object on each line.")
        yield number, row
