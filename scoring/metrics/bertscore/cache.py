"""A bounded store of results on disk, shared by processes. Any failure counts as a cache miss."""

import hashlib
import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from scoring.limits import MB, number_from_environment
from scoring.metrics.bertscore.spec import DEFAULT_MODEL, Model

logger = logging.getLogger(__name__)

#: An entry is named by the texts that it was computed from: one for an embedding, two for a score.
Texts = TypeVar("Texts", bound=tuple[str, ...])

SIZE_VARIABLE = "SCIBOARD_MAX_CACHE_BYTES"
_DEFAULT_BYTES = 2048 * MB
#: Raise it whenever the same texts would be stored as other bytes.
_FORMAT = 1
_WAIT_SECONDS = 5
#: Failures that do not mean that the file is damaged.
_TRANSIENT = {sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_NOMEM}
# The journal undoes a killed process's write. There is no syncing: checksums catch a power cut's damage.
_BEGIN = """
    PRAGMA synchronous = OFF;
    PRAGMA auto_vacuum = FULL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used REAL, checksum INTEGER, value BLOB);
    CREATE INDEX IF NOT EXISTS entries_by_use ON entries (used);
"""
_USED_BYTES = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_EVICT = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY used LIMIT 16)"


class Cache:
    def __init__(self, folder: Path | None, model: Model = DEFAULT_MODEL) -> None:
        self._settings = model.settings
        self._path = folder / "bertscore.sqlite3" if folder else None
        self._max_bytes = number_from_environment(SIZE_VARIABLE, _DEFAULT_BYTES)

    def read(self, names: Sequence[Texts]) -> dict[Texts, bytes]:
        """The entries that are present and intact."""
        found = {}

        def select(database: sqlite3.Connection) -> None:
            for name in names:
                key = self._key(name)
                row = database.execute(
                    "SELECT checksum, CAST(value AS BLOB) FROM entries WHERE key = ? AND value NOTNULL", [key]
                ).fetchone()
                if row and row[0] == _checksum(key, row[1]):
                    found[name] = row[1]
                    database.execute("UPDATE entries SET used = ? WHERE key = ?", [time.time(), key])

        self._transact(select)
        return found

    def write(self, entries: Mapping[Texts, bytes]) -> None:
        """Store these, and drop the entries unused for longest until the cache is within its size."""

        def insert(database: sqlite3.Connection) -> None:
            for name, value in entries.items():
                key = self._key(name)
                row = key, time.time(), _checksum(key, value), value
                database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", row)
            while database.execute(_USED_BYTES).fetchone()[0] > self._max_bytes:
                if not database.execute(_EVICT).rowcount:
                    break

        self._transact(insert)

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> None:
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                # Embeddings of hidden gold reveal the gold.
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as database, database:
                database.executescript(_BEGIN)
                work(database)
        except OSError as error:
            logger.warning("Scoring without the cache %s: %s", self._path, error)
            self._path = None
        # The message about a damaged schema quotes it, and may itself fail to decode.
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _TRANSIENT:
                logger.warning("Skipping the cache %s: %s", self._path, error)
            else:
                logger.warning("Starting the cache %s afresh: %s", self._path, error)
                with suppress(OSError):
                    self._path.unlink()

    def _key(self, texts: tuple[str, ...]) -> bytes:
        return hashlib.sha256(json.dumps([_FORMAT, self._settings, texts]).encode()).digest()


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
