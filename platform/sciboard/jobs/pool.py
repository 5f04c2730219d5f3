"""Celery's prefork pool, made to outlive `kill -9` of one of its processes.

With the embedded broker, the processes share two pipes, each under a semaphore. An idle process holds one,
and if it is killed, no other gets a task again. The system releases a file lock when its holder dies.
"""

from tempfile import TemporaryDirectory

from celery.concurrency import prefork
from filelock import FileLock


class _SharedPipePool(prefork.BlockingPool):  # type: ignore[misc]
    def _setup_queues(self) -> None:
        super()._setup_queues()
        self._locks = TemporaryDirectory(prefix="sciboard-pool-")
        self._inqueue._rlock = FileLock(f"{self._locks.name}/tasks")
        self._outqueue._wlock = FileLock(f"{self._locks.name}/results")


class TaskPool(prefork.TaskPool):  # type: ignore[misc]
    BlockingPool = _SharedPipePool
