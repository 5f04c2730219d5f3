"""Celery's prefork pool, made to outlive `kill -9` of one of its processes.

With the embedded broker, the processes share two pipes, each under a semaphore. An idle process holds one,
and if it is killed, no other gets a task again. The system releases a file lock when its holder dies.
"""

import fcntl
from tempfile import TemporaryFile

from celery.concurrency import prefork


class _ProcessLock:
    """Unlike filelock's, it can be inherited through a fork."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115  # It lasts as long as the pool.

    def acquire(self) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_EX)

    def release(self, *_: object) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_UN)

    __enter__, __exit__ = acquire, release


class _SharedPipePool(prefork.BlockingPool):  # type: ignore[misc]
    def _setup_queues(self) -> None:
        super()._setup_queues()
        self._inqueue._rlock, self._outqueue._wlock = _ProcessLock(), _ProcessLock()


class TaskPool(prefork.TaskPool):  # type: ignore[misc]
    BlockingPool = _SharedPipePool
