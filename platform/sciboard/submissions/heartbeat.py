"""A scoring process's signs of life: its `Worker` row, its lease, and a watchdog for a grader that hangs."""

import faulthandler
import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from sciboard.submissions import leases
from sciboard.submissions.models import Evaluation, Worker

logger = logging.getLogger(__name__)

_BEAT_SECONDS = 1.0
#: Between recording that a grader hangs and ending its process.
_LAST_WORDS_SECONDS = 3
_STANDARD_ERROR = 2


class Heartbeat:
    """The scoring thread sets its state; a thread of its own writes that to the database."""

    def __init__(self, lane: str) -> None:
        self.lane = lane
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._evaluation: Evaluation | None = None
        self._step, self._percent = "", 0
        self._delay: tuple[str, int | None] = ("", None)
        self._watched_at = 0.0

    def start(self) -> None:
        threading.Thread(target=self._beat_forever, name="heartbeat", daemon=True).start()

    def beat(self) -> None:
        if evaluation := self._evaluation:
            if time.monotonic() - self._watched_at > _patience(evaluation):
                cause = f"The grader hung: it showed no progress for {_patience(evaluation):.0f} seconds."
                leases.record_failure(evaluation, cause=cause)
            else:
                leases.renew(evaluation, step=self._step, percent=self._percent)
        delay, percent = self._delay
        Worker(self.name, self.lane, seen_at=timezone.now(), delay=delay, percent=percent).save()

    def report_delay(self, reason: str, percent: int | None = None) -> None:
        """Tell waiting teams why. An empty reason ends the delay."""
        self._delay = (reason, percent)

    def report_progress(self, step: str, done: int, total: int) -> None:
        self._step, self._percent = step, percent_of(done, total)
        if time.monotonic() - self._watched_at > _BEAT_SECONDS:
            self._watch()

    @contextmanager
    def holding(self, evaluation: Evaluation) -> Iterator[None]:
        """Keep the lease for as long as the block makes progress."""
        self._watched_at = time.monotonic()
        self._evaluation, self._step, self._percent = evaluation, "Starting", 0
        self.report_delay("")
        self._watch()
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            self._evaluation = None

    def _watch(self) -> None:
        # This timer needs no interpreter lock, so it also ends a grader that is stuck in C code.
        # It logs where that was, and the pool starts a new process.
        if self._evaluation:
            faulthandler.dump_traceback_later(
                _patience(self._evaluation) + _LAST_WORDS_SECONDS, exit=True, file=_STANDARD_ERROR
            )
        self._watched_at = time.monotonic()

    def _beat_forever(self) -> None:
        while True:
            try:
                self.beat()
            except DatabaseError as error:
                logger.warning("The heartbeat cannot reach the database: %s", error)
                connection.close()
            time.sleep(_BEAT_SECONDS)


def _patience(evaluation: Evaluation) -> float:
    return float(settings.STALL_SECONDS + evaluation.gold.item_count / 1000)


def percent_of(done: int, total: int) -> int:
    return max(0, min(100, 100 * done // total)) if total else 0
