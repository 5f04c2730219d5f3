"""Celery's entry into a scoring process."""

import gc
import os
import signal
from functools import cache

from celery.exceptions import WorkerShutdown
from celery.signals import worker_process_init, worker_process_shutdown, worker_shutting_down
from django.db.backends.signals import connection_created

from sciboard.celery import LANE_VARIABLE, app
from sciboard.submissions.leases import limit_silent_transactions
from sciboard.submissions.scheduling import WAKE_TASK
from sciboard.submissions.worker import LaneWorker

_LONGEST_SHUTDOWN_SECONDS = 6


@cache
def _worker() -> LaneWorker:
    """Made after the fork, so that each process has its own threads and its own model."""
    return LaneWorker(os.environ[LANE_VARIABLE])


def _start(**_: object) -> None:
    # Keeps what is imported out of the collections that a large split sets off.
    gc.freeze()
    connection_created.connect(limit_silent_transactions)
    _worker().start()


def _wake() -> None:
    _worker().wake()


def _stop(**_: object) -> None:
    _worker().stop()


def _shut_down(**_: object) -> None:
    # The pool would wait forever for a lock that a killed child has left behind.
    signal.alarm(_LONGEST_SHUTDOWN_SECONDS)
    # Celery would first poll the embedded broker for another four seconds.
    raise WorkerShutdown(0)


worker_process_init.connect(_start)
worker_process_shutdown.connect(_stop)
worker_shutting_down.connect(_shut_down)
app.task(name=WAKE_TASK)(_wake)
