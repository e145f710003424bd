"""Cells to rows: find the header of a CSV file or a sheet, and name the cells below it."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from semantic_scorer import limits
from semantic_scorer.errors import InputError
from semantic_scorer.reading.row import Row, field_key, refuse_repeats

# A header is looked for in this many lines, and this far into each.
HEAD_LINES = 50
_HEAD_WIDTH = 10_000

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=(?P<delimiter>[^"\r\n \w])', re.IGNORECASE)


def header_rank(cells: Sequence[str], known: Collection[str]) -> tuple[int, int]:
    """The header is the first row with the most known names or, failing that, with several."""
    names = {field_key(cell) for cell in cells if len(cell) < 200} - {""}
    return len(names.intersection(known)), min(len(names), 2)


def csv_cells(
    name: str, lines: Iterator[str], known: Collection[str]
) -> Iterator[tuple[int, list[str]]]:
    """The header and the records below it, each with the line that it starts on."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_CHARACTERS))
    head = list(islice(lines, HEAD_LINES))
    skipped, delimiter = _find_header([line[:_HEAD_WIDTH] for line in head], known)
    body = chain(head[skipped:], lines)
    # Where the header is typed as `a, b`, a space after a separator is no part of any cell.
    spaced = f"{delimiter} " in head[skipped]
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}:{line}: broken CSV ({error}). A cell that opens with a quote must close "
            'with one, and a quote inside it is written "".'
        ) from error


def _find_header(head: list[str], known: Collection[str]) -> tuple[int, str]:
    def rank(candidate: tuple[int, str]) -> tuple[int, int]:
        start, delimiter = candidate
        cells = next(csv.reader(head[start:], delimiter=delimiter, skipinitialspace=True))
        return header_rank(cells, known)

    declared = _SEP_LINE.match(head[0])
    delimiters = (declared["delimiter"] if declared else "") + _DELIMITERS
    starts = range(bool(declared), len(head)) or range(1)
    return max(((start, delimiter) for start in starts for delimiter in delimiters), key=rank)


def named_rows(
    name: str, records: Iterable[tuple[int, list[str]]], known: Collection[str]
) -> tuple[Row, Iterator[Row]]:
    """The first record as the header, and the rest under its names."""
    remaining = iter(records)
    line, titles = next(remaining)
    keys = list(map(field_key, titles))
    while keys and not titles[len(keys) - 1].strip():
        keys.pop()
    refuse_repeats(f"{name}:{line}", keys, known)

    def rows() -> Iterator[Row]:
        for number, cells in remaining:
            filled = any(cell.strip(" \t\xa0\x1a") for cell in cells)
            # Joining files repeats the header, and its byte-order mark.
            if not filled or [cells[0].lstrip("\ufeff"), *cells[1:]] == titles:
                continue
            if any(map(str.strip, cells[len(keys) :])):
                raise InputError(
                    f"{name}:{number}: more cells than the header has columns. "
                    "Quote a cell that holds the separator, or give its column a name."
                )
            yield Row(f"{name}:{number}", dict(zip(keys, cells, strict=False)))

    return Row(f"{name}:{line}", dict.fromkeys(keys)), rows()
