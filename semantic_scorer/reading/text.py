"""A path to bytes, and bytes to lines of text."""

import codecs
import gzip
import io
import logging
import re
import sys
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from semantic_scorer import limits
from semantic_scorer.errors import InputError
from semantic_scorer.reading.hub_datasets import download

Source = str | PathLike[str]

# Latin-1 has the five bytes that Windows-1252 leaves out.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
# These say nothing of the encoding. Their even length keeps UTF-16 in step.
_PLAIN_RUN = re.compile(rb"(?:[ -~]{16})++")
_PIECE_BYTES = 2**16

_log = logging.getLogger(__name__)


def source_name(path: Source) -> str:
    """What messages call a file."""
    return "stdin" if path == "-" else str(path)


def stem(path: Source) -> str:
    return Path(source_name(path).removesuffix(".gz")).stem


def read_bytes(path: Source) -> bytes:
    """The content of a file, of stdin (`-`) or of an `hf://` address, with gzip undone."""
    name = source_name(path)
    try:
        if path == "-":
            data = _read_all(name, sys.stdin.buffer)
        else:
            local = download(name) if name.startswith("hf://") else Path(path)
            check_size(name, local.stat().st_size)
            with local.open("rb") as file:
                data = _read_all(name, file)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}.") from error
    return _gunzip(name, data) if data.startswith(b"\x1f\x8b") else data


def _gunzip(name: str, data: bytes) -> bytes:
    try:
        # Measured before it is kept, so that a file over the limit costs no memory.
        file, size = gzip.GzipFile(fileobj=io.BytesIO(data)), 0
        while piece := file.read(_PIECE_BYTES):
            size += len(piece)
            check_size(name, size)
        file.seek(0)
        return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: broken gzip ({error}).") from error


def _read_all(name: str, file: BinaryIO) -> bytes:
    """In pieces, since one read up to the limit would reserve that much memory for any file."""
    content = io.BytesIO()
    while content.write(file.read(_PIECE_BYTES)):
        check_size(name, content.tell())
    return content.getvalue()


def check_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError(
            f"{name}: over the limit of {limits.MAX_FILE_BYTES:,} bytes after decompression."
        )


def read_text(path: Source) -> str:
    return "".join(text_lines(source_name(path), read_bytes(path)))


def text_lines(name: str, data: bytes) -> Iterator[str]:
    """The lines, with their endings. Only CR and LF end one."""
    from bs4 import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return
    # One emoji makes a whole string four times as big, so the file is never decoded in one piece.
    shortened = _PLAIN_RUN.sub(b"  ", data)
    encoding = UnicodeDammit(shortened, user_encodings=_ENCODINGS).original_encoding or "utf-8"
    file = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    most = limits.MAX_LINE_CHARACTERS
    for number, line in enumerate(iter(lambda: file.readline(most + 1), ""), start=1):
        if len(line) > most:
            raise InputError(f"{name}:{number}: over the limit of {most:,} characters a line.")
        if number == 1:
            line = line.removeprefix("\ufeff")
            _check_encoding(name, encoding, line)
        yield line


def _check_encoding(name: str, encoding: str, first_line: str) -> None:
    if "\0" in first_line[:4]:
        raise InputError(
            f"{name}:1: not text, or UTF-16 with its start or end lost. Save it as UTF-8."
        )
    if not encoding.startswith("utf"):
        _log.warning("%s: read as Windows-1252. If accents look wrong, save it as UTF-8.", name)
