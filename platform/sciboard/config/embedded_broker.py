"""Celery's broker without Redis: kombu's SQLAlchemy transport, on a SQLite file."""

import os
import sqlite3
import threading
from contextlib import closing, suppress
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy as transport
from sqlalchemy.exc import DatabaseError

_POLL_SECONDS = 0.1
_WAITING = "SELECT 1 FROM kombu_message JOIN kombu_queue AS q ON q.id = queue_id WHERE visible AND name = ?"

# The pool replaces a dead process by a fork from another thread. A process that is forked in the middle of a
# poll inherits SQLite's locks, with no thread to release them, and hangs at its first query.
_polling = threading.Lock()
os.register_at_fork(
    before=_polling.acquire, after_in_parent=_polling.release, after_in_child=_polling.release
)


class Channel(transport.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        with _polling:
            if self._is_empty(queue):
                raise Empty
            return super()._get(queue)  # type: ignore[no-untyped-call]

    def _is_empty(self, queue: str) -> bool:
        """A fifth of the cost of kombu's poll, which is left to deal with a damaged file."""
        file = self.session.bind.url.database
        with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as database:
            return not database.execute(_WAITING, [queue]).fetchone()
        return False


class Transport(transport.Transport):
    Channel = Channel
    # The base class ignores the transport option of the same name.
    polling_interval = _POLL_SECONDS
    # A damaged file is waited out like a lost connection, and does not end the worker.
    connection_errors = (DatabaseError,)  # type: ignore[assignment]

    def drain_events(self, connection: Any, *_: object, **__: object) -> None:
        """Returns soon, as Celery notices a shutdown only between two calls."""
        super().drain_events(connection, timeout=_POLL_SECONDS)  # type: ignore[no-untyped-call]
