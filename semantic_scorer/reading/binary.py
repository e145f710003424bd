"""Workbooks, Parquet files and Inspect logs, each through its own library."""

import io
import tempfile
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semantic_scorer.errors import InputError, ScorerError
from semantic_scorer.reading.grid import HEAD_LINES, header_rank
from semantic_scorer.reading.row import cell_text, listed
from semantic_scorer.reading.text import check_size


@contextmanager
def _reading(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except ScorerError:
        raise
    except Exception as error:  # On a damaged file, these libraries raise errors of every type.
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise InputError(f"{name}: not readable as {kind} ({cause}).") from error


def zip_members(name: str, data: bytes) -> list[str]:
    with _reading(name, "a workbook or an Inspect log"):
        archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(name, sum(member.file_size for member in archive.infolist()))
    return archive.namelist()


def sheet_cells(name: str, data: bytes, known: Collection[str]) -> list[tuple[int, list[str]]]:
    """The numbered rows, from the header down, of the sheet whose header fits best."""
    tables = {}
    for title, rows in _sheets(name, data).items():
        if ranks := [header_rank(cells, known) for _, cells in rows[:HEAD_LINES]]:
            tables[title] = max(ranks), rows[ranks.index(max(ranks)) :]
    if not tables:
        raise InputError(f"{name}:1: the file is empty.")
    best = max(rank for rank, _ in tables.values())
    titles = [title for title, (rank, _) in tables.items() if rank == best]
    if len(titles) > 1 and best[0]:
        raise InputError(
            f"{name}: the sheets {listed(titles)} all have these columns. Hide all but one."
        )
    return tables[titles[0]][1]


def _sheets(name: str, data: bytes) -> dict[str, list[tuple[int, list[str]]]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    sheets = {}
    # openpyxl warns of the styles and extensions that it would drop on saving.
    with _reading(name, "a workbook"), warnings.catch_warnings(action="ignore"):
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some writers state a size that is too small.
                sheets[sheet.title] = [
                    (number, [unescape(cell_text(value)) for value in values])
                    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1)
                    if any(value is not None for value in values)
                ]
    return sheets


def parquet_records(name: str, data: bytes) -> Iterator[tuple[int, Any]]:
    from pyarrow import BufferReader
    from pyarrow.parquet import ParquetFile

    with _reading(name, "Parquet"):
        file = ParquetFile(BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_size(name, sum(group.total_byte_size for group in groups))
        rows = size = 0
        for batch in file.iter_batches(batch_size=256, use_threads=False):
            # The stated size counts a repeated value only once.
            size += batch.nbytes
            check_size(name, size)
            yield from enumerate(batch.to_pylist(), start=rows + 1)
            rows += len(batch)


def inspect_log(name: str, data: bytes) -> dict[str, Any]:
    """A `.eval` log in the shape of a `.json` one. Its compression differs by Inspect's version."""
    try:
        from inspect_ai.log import read_eval_log
    except ImportError as error:
        raise InputError(
            f"{name}: reading a .eval log needs Inspect: pip install inspect-ai. "
            "A log written with --log-format json needs nothing."
        ) from error
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "log.eval")
        copy.write_bytes(data)
        with _reading(name, "an Inspect log"):
            log = read_eval_log(str(copy), resolve_attachments=True)
            wanted = {"id", "output", "error"}
            samples = [each.model_dump(mode="json", include=wanted) for each in log.samples or ()]
    return {"eval": {}, "samples": samples}
