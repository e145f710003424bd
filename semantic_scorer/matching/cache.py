"""A bounded store of model results, shared between runs and processes."""

import hashlib
import logging
import sqlite3
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np

from semantic_scorer.backends.interfaces import Floats

DISK_BYTES = 1 << 30
MEMORY_BYTES = 16 << 20

_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")

_log = logging.getLogger(__name__)

T = TypeVar("T")


def key(*parts: object) -> bytes:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()


class Cache:
    """Arrays by key. When it is full the oldest go. With no `path` it lasts for this run only.

    Nothing that happens to the file can fail a run: a damaged one is replaced, and one that
    cannot be written is done without.
    """

    def __init__(self, path: Path | None, limit: int | None = None) -> None:
        self._path = path
        self._limit = limit
        self._connection: sqlite3.Connection | None = None

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Floats]:
        def select(connection: sqlite3.Connection) -> dict[bytes, Floats]:
            query = "SELECT value, checksum FROM results WHERE key = ?"
            rows = ((name, connection.execute(query, (name,)).fetchone()) for name in keys)
            return {
                name: np.frombuffer(row[0], np.float32)
                for name, row in rows
                if row and isinstance(row[0], bytes) and zlib.crc32(name + row[0]) == row[1]
            }

        return self._guarded(select)

    def put(self, values: Mapping[bytes, Floats]) -> None:
        blobs = ((name, value.astype(np.float32).tobytes()) for name, value in values.items())
        rows = [(name, blob, zlib.crc32(name + blob)) for name, blob in blobs]

        def insert(connection: sqlite3.Connection) -> None:
            with connection:
                connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)
                self._trim(connection)

        self._guarded(insert)

    def _trim(self, connection: sqlite3.Connection) -> None:
        limit = self._limit or (DISK_BYTES if self._path else MEMORY_BYTES)
        used = (
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        oldest = (
            "DELETE FROM results WHERE rowid <="
            " (SELECT min(rowid) + (max(rowid) - min(rowid)) / 4 FROM results)"
        )
        while connection.execute(used).fetchone()[0] > limit:
            if not connection.execute(oldest).rowcount:
                break

    def _guarded(self, action: Callable[[sqlite3.Connection], T]) -> T:
        for may_rebuild in (True, False):
            try:
                return action(self._connect())
            except (sqlite3.Error, OSError) as error:
                self._recover(error, may_rebuild)
        return action(self._connect())

    def _recover(self, error: Exception, may_rebuild: bool) -> None:
        if self._connection is not None:
            with closing(self._connection):
                self._connection = None
        damaged = getattr(error, "sqlite_errorname", "").startswith(_DAMAGED)
        if self._path and damaged and may_rebuild:
            _log.warning("%s: the cache is damaged, so it is being rebuilt.", self._path)
            try:
                for suffix in ("", "-journal"):
                    Path(f"{self._path}{suffix}").unlink(missing_ok=True)
                return
            except OSError as refusal:
                error = refusal
        _log.warning("%s: running without the cache (%s).", self._path, error)
        self._path = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            # The default journal, unlike a write-ahead log, also works on a network home folder.
            self._connection = sqlite3.connect(
                self._path or ":memory:",
                timeout=30,
                isolation_level="IMMEDIATE",
                check_same_thread=False,
            )
            self._connection.execute("PRAGMA synchronous = OFF")
            self._connection.execute(
                "CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB, checksum INTEGER)"
            )
        return self._connection
