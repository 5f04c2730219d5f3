"""The one Celery task, and the life of the processes that run it."""

import gc
import mmap
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import billiard
from celery.signals import worker_init, worker_process_init, worker_shutting_down
from django.db.backends.signals import connection_created

from sciboard.celery import LANE_VARIABLE, app
from sciboard.jobs.broker import TASK
from sciboard.jobs.kinds import declarations
from sciboard.jobs.leases import limit_silent_transactions
from sciboard.jobs.models import Lane
from sciboard.jobs.runner import Runner, Stopped

_LONGEST_SHUTDOWN_SECONDS = 6
#: One byte that the pool's processes share with their parent.
_is_stopping = mmap.mmap(-1, 1)


def run_job() -> str:
    """Returns what Celery logs of it."""
    try:
        with _stoppable():
            job = None if _is_stopping[0] else _runner().run_next_patiently()
    except Stopped:
        _runner().hand_back()
        return "Stopped"
    return f"{job}, attempt {job.attempts}" if job else "No job to start"


@cache
def _runner() -> Runner:
    """Made after the fork, so that each process has its own heartbeat and its own model."""
    return Runner(os.environ[LANE_VARIABLE])


@contextmanager
def _stoppable() -> Iterator[None]:
    """Between tasks, the pool's processes ignore SIGINT."""

    def stop(*_: object) -> None:
        raise Stopped

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _import_kinds(**_: object) -> None:
    """Before the fork, so that the processes share them."""
    declarations()


def _start(**_: object) -> None:
    # Keeps what is imported out of the collections that a large split sets off.
    gc.freeze()
    if _runner().lane == Lane.MODEL:
        # It keeps every core busy for minutes. Pages and early metrics come first.
        os.nice(5)
    connection_created.connect(limit_silent_transactions)
    _runner().heartbeat.start()


def _shut_down(**_: object) -> None:
    """Running jobs are handed back, and not waited for."""
    _is_stopping[0] = 1
    for child in billiard.active_children():
        with suppress(ProcessLookupError):
            os.kill(child.pid, signal.SIGINT)
    # A job that is inside C code does not notice.
    signal.alarm(_LONGEST_SHUTDOWN_SECONDS)


worker_init.connect(_import_kinds)
worker_process_init.connect(_start)
worker_shutting_down.connect(_shut_down)
app.task(name=TASK)(run_job)
