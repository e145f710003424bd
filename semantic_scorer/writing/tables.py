"""CSV that a spreadsheet opens as UTF-8, and in which no text runs as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from semantic_scorer.reading.text import Source
from semantic_scorer.writing.atomic import atomic_write

Cell = str | float | None

# Leading apostrophes count too, so that guarding can be undone exactly. Spreadsheets in East Asian
# locales also take the full-width signs.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@\uff0d\uff1d\uff0b\uff20])")


def safe_cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might run it."""
    return f"'{text}" if _FORMULA.match(text) else text


def original_cell(cell: str) -> str:
    """The inverse of `safe_cell`, for reading our own exports back."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a table to an open UTF-8 file. Numbers stay numbers, and `None` is an empty cell."""
    # Without a byte order mark, Excel assumes the system's legacy code page.
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(map(safe_cell, header))
    writer.writerows([safe_cell(c) if isinstance(c, str) else c for c in row] for row in rows)


def write_csv(path: Source, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    with atomic_write(path) as file:
        write_rows(file, header, rows)
