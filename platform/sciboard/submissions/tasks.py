"""Celery's entry into a scoring process."""

import os
from functools import cache

from celery.signals import worker_process_init

from sciboard.celery import LANE_VARIABLE, app
from sciboard.submissions.scheduling import WAKE_TASK
from sciboard.submissions.worker import LaneWorker


@cache
def _worker() -> LaneWorker:
    """Made after the fork, so that each process has its own heartbeat and its own model."""
    worker = LaneWorker(os.environ[LANE_VARIABLE])
    worker.heartbeat.start()
    return worker


def _start_heartbeat(**_: object) -> None:
    _worker()


def _work() -> None:
    _worker().work()


worker_process_init.connect(_start_heartbeat)
app.task(name=WAKE_TASK)(_work)
