"""A worker process's signs of life: its `Worker` row, its lease, and a watchdog for a job that hangs."""

import faulthandler
import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from sciboard.jobs import leases
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.models import Job, Worker

logger = logging.getLogger(__name__)

_BEAT_SECONDS = 1.0
#: Between recording that a job hangs and ending its process.
_LAST_WORDS_SECONDS = 3
_STANDARD_ERROR = 2


class Heartbeat:
    """The task sets its state; a thread of its own writes that to the database."""

    def __init__(self, lane: str) -> None:
        self.lane = lane
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._attempt: Attempt | None = None
        self._delay: tuple[str, int | None] = ("", None)
        self._hung_at = 0.0

    def start(self) -> None:
        threading.Thread(target=self._beat_forever, name="heartbeat", daemon=True).start()

    def beat(self) -> None:
        if attempt := self._attempt:
            job = attempt.job
            if time.monotonic() > self._hung_at:
                cause = f"It hung: it showed no progress for {attempt.patience_seconds:.0f} seconds."
                leases.record_failure(job, cause=cause)
            if not leases.renew(job, step=attempt.step, percent=attempt.percent) or leases.is_cancelling(job):
                attempt.is_interrupted = True
        delay, percent = self._delay
        Worker(
            self.name, self.lane, timezone.now(), is_busy=bool(attempt), delay=delay, percent=percent
        ).save()

    def report_delay(self, reason: str, percent: int | None = None) -> None:
        """Tell those who wait why. An empty reason ends the delay."""
        self._delay = (reason, percent)

    @contextmanager
    def holding(self, job: Job) -> Iterator[Attempt]:
        """Keep the lease for as long as the attempt makes progress."""
        attempt = Attempt(job, on_progress=lambda: self._watch(attempt))
        self._watch(attempt)
        self._attempt = attempt
        try:
            yield attempt
        finally:
            self._attempt, self._hung_at = None, float("inf")
            faulthandler.cancel_dump_traceback_later()

    def _watch(self, attempt: Attempt) -> None:
        hung_at = time.monotonic() + attempt.patience_seconds
        if abs(hung_at - self._hung_at) > _BEAT_SECONDS:
            self._hung_at = hung_at
            # This timer needs no interpreter lock, so it also ends a job that is stuck in C code.
            # It logs where that was, and the pool starts a new process.
            faulthandler.dump_traceback_later(
                attempt.patience_seconds + _LAST_WORDS_SECONDS, exit=True, file=_STANDARD_ERROR
            )

    def _beat_forever(self) -> None:
        while True:
            try:
                self.beat()
            except DatabaseError as error:
                logger.warning("The heartbeat cannot reach the database: %s", error)
                connection.close()
            time.sleep(_BEAT_SECONDS)
