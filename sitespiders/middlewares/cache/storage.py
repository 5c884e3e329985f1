"""Bytes under keys, in one SQLite file of bounded size that processes share."""

import logging
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path
from scrapy.settings import BaseSettings

from sitespiders.description.secrets import Concealer

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

logger = logging.getLogger(__name__)

# The number is the format's, so that two releases on one machine never misread each other.
FILE_NAME = "cache-1.sqlite"
_BUSY_SECONDS = 2
_PAGE_BYTES = 4096
_COMPRESSION: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (
        key BLOB NOT NULL, scope BLOB NOT NULL, is_shared INTEGER NOT NULL, value BLOB NOT NULL,
        UNIQUE (key, scope)
    );
    PRAGMA user_version = 1;
"""
_VISIBLE = "key = ?1 AND (scope = ?2 OR (is_shared AND ?3))"


def get_cache_folder(settings: BaseSettings) -> Path:
    return Path(
        settings["HTTPCACHE_DIR"] or user_cache_path("sitespiders", appauthor=False)
    ).expanduser()


class Slot(NamedTuple):
    """The key of a value. Shared slots with one key see each other's values; others only theirs."""

    key: bytes
    scope: bytes = b""
    is_shared: bool = False


class CacheStorage:
    """The cache's file, opened at first use. After any fault it acts as if it were empty."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self.path = folder / FILE_NAME
        self.max_bytes = max_bytes
        self.concealer = Concealer()
        self._connection: sqlite3.Connection | None = None
        self._is_closed = False

    def get(self, slot: Slot) -> bytes | None:
        query = f"SELECT value FROM entries WHERE {_VISIBLE} ORDER BY rowid DESC LIMIT 1"
        with self._closing_on_error(), suppress(zstd.ZstdError, TypeError, KeyError):
            if not self._is_closed and (rows := self._database.execute(query, slot).fetchall()):
                return self.concealer.reveal(zstd.decompress(rows[0][0]))
        return None

    def put(self, slot: Slot, value: bytes) -> None:
        if self._is_closed:
            return
        compressed = zstd.compress(self.concealer.conceal(value), options=_COMPRESSION)
        if len(compressed) > self.max_bytes // 2:
            self.delete(slot)
            return
        with self._closing_on_error():
            self._database.execute("REPLACE INTO entries VALUES (?, ?, ?, ?)", (*slot, compressed))
            self._make_room()

    def delete(self, *slots: Slot) -> None:
        if slots and not self._is_closed:
            with self._closing_on_error():
                self._database.executemany(f"DELETE FROM entries WHERE {_VISIBLE}", slots)

    def close(self) -> None:
        self._is_closed = True
        if self._connection:
            self._connection.close()

    @property
    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                self.path.touch(mode=0o600, exist_ok=False)
            self._connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None)
            _prepare(self._connection, self.max_bytes)
            self._make_room()
        return self._connection

    def _make_room(self) -> None:
        """Delete the oldest entries until the file is within its limit."""
        oldest = "SELECT rowid FROM entries ORDER BY rowid LIMIT 1 + ?"
        while (
            excess := _read_pragma(self._database, "page_count") * _PAGE_BYTES - self.max_bytes
        ) > 0:
            more = (excess // 200_000,)
            deleted = self._database.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})", more)
            if not deleted.rowcount:
                return

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        """Close the cache at a fault, and delete it if it is damaged, but let the crawl go on."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            logger.warning("Going on without the cache, %s: %s", self.path, error)
            self.close()
            if _error_code(error) in (
                sqlite3.SQLITE_CORRUPT,
                sqlite3.SQLITE_NOTADB,
                sqlite3.SQLITE_ERROR,
            ):
                self._delete_files()

    def _delete_files(self) -> None:
        for suffix in ("-wal", "-shm", ""):
            with suppress(OSError):
                Path(f"{self.path}{suffix}").unlink()


def _prepare(database: sqlite3.Connection, max_bytes: int) -> None:
    log_pages = min(max(max_bytes // 10 // _PAGE_BYTES, 1), 1000)
    # A power cut may cost the cache, but no wrong value: each has a checksum.
    database.execute("PRAGMA synchronous = OFF")
    database.execute(f"PRAGMA wal_autocheckpoint = {log_pages}")
    database.execute(f"PRAGMA journal_size_limit = {log_pages * _PAGE_BYTES}")
    deadline = time.monotonic() + _BUSY_SECONDS
    while not _read_pragma(database, "user_version"):
        try:
            database.executescript(_SCHEMA)
        except sqlite3.OperationalError as error:
            # SQLite doesn't wait for another process that is changing the journal mode too.
            if _error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _read_pragma(database: sqlite3.Connection, pragma: str) -> int:
    return int(database.execute(f"PRAGMA {pragma}").fetchall()[0][0])


def _error_code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
