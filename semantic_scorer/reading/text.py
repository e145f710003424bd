"""A path to bytes, and bytes to lines of text."""

import gzip
import io
import logging
import sys
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from semantic_scorer import limits
from semantic_scorer.errors import InputError
from semantic_scorer.reading.hub_datasets import download

Source = str | PathLike[str]

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]

_log = logging.getLogger(__name__)


def source_name(path: Source) -> str:
    """What messages call a file."""
    return "stdin" if path == "-" else str(path)


def stem(path: Source) -> str:
    return Path(source_name(path).removesuffix(".gz")).stem


def read_bytes(path: Source) -> bytes:
    """The content of a file, of stdin (`-`) or of an `hf://` address, with gzip undone."""
    name, most = source_name(path), limits.MAX_FILE_BYTES + 1
    try:
        if path == "-":
            data = sys.stdin.buffer.read(most)
        else:
            local = download(name) if name.startswith("hf://") else Path(path)
            check_size(name, local.stat().st_size)
            with local.open("rb") as file:
                data = file.read(most)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}.") from error
    check_size(name, len(data))
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name}: broken gzip ({error}).") from error
        check_size(name, len(data))
    return data


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(
            f"{name}: over the limit of {limits.MAX_FILE_BYTES:,} bytes after decompression."
        )


def read_text(path: Source) -> str:
    return "".join(text_lines(source_name(path), read_bytes(path)))


def text_lines(name: str, data: bytes) -> Iterator[str]:
    """The lines, with their endings. Only CR and LF end one.

    They are decoded as they are asked for, since one emoji makes a whole string four times as big.
    """
    import chardet

    detected = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    )
    encoding = detected["encoding"] or "utf-8"
    if encoding == "cp1252" and not data.isascii():
        _log.warning("%s: read as Windows-1252. If accents look wrong, save it as UTF-8.", name)
    file = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    most = limits.MAX_LINE_CHARACTERS
    try:
        for number, line in enumerate(iter(lambda: file.readline(most + 1), ""), start=1):
            if len(line) > most:
                raise InputError(f"{name}:{number}: over the limit of {most:,} characters a line.")
            yield line
    except UnicodeDecodeError as error:
        # The error's own position counts from the start of the last chunk that was read.
        position = file.buffer.tell() - len(error.object) + error.start
        number = data.count(b"\n", 0, position) + 1
        raise InputError(
            f"{name}:{number}: not readable as text. It is cut short, or needs saving as UTF-8."
        ) from error
