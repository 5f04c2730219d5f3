"""The programs that make up a site."""

import socket
import sys

from django.conf import settings

from sciboard.celery import LANE_VARIABLE
from sciboard.operations.supervisor import Program

# -P keeps the working folder, which may hold anything, off the import path.
_PYTHON = [sys.executable, "-P", "-m"]
# One process uses every core for BERTScore. With two in a lane, one job that hangs blocks nobody.
_PROCESSES_BY_LANE = {"model": 1, "quick": 2, "general": 2, "endpoint": 2}
# For NumPy, whose idle threads spin. BERTScore's threads are its own.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def web_server(listener: socket.socket) -> Program:
    """The supervisor keeps the socket, so connections wait through a restart instead of failing."""
    return Program(
        "web server",
        [
            *_PYTHON,
            "gunicorn",
            f"--bind=fd://{listener.fileno()}",
            f"--workers={settings.WEB_PROCESSES}",
            "--worker-class=sciboard.operations.web_worker.WebWorker",
            "--preload",
            "--graceful-timeout=5",
            "--no-control-socket",
            "--log-level=warning",
            "sciboard.wsgi",
        ],
        # glibc would give each thread a heap, and keep in it the most that the thread ever needed.
        environment={**_ONE_THREAD, "MALLOC_ARENA_MAX": "1"},
        inherited_files=[listener.fileno()],
    )


def workers(*, log_jobs: bool) -> list[Program]:
    # This module is imported before Django is set up.
    from sciboard.jobs.models import lanes_in_use

    return [
        Program(
            f"{lane} worker",
            [
                *_PYTHON,
                "celery",
                "--app=sciboard.celery",
                "--quiet",
                "worker",
                f"--queues={lane}",
                f"--hostname={lane}@%h",
                f"--loglevel={'INFO' if log_jobs else 'WARNING'}",
                f"--concurrency={_PROCESSES_BY_LANE[lane]}",
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ],
            environment={LANE_VARIABLE: lane, "CELERY_SKIP_CHECKS": "1", **_ONE_THREAD},
        )
        for lane in lanes_in_use()
    ]


def sweeper() -> Program:
    return Program("sweeper", [*_PYTHON, "django", "sweeper"], environment=_ONE_THREAD)
