"""Takes back lost work and sends it again. Any number of sweepers may run."""

import logging
import time
from datetime import datetime, timedelta
from itertools import count

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.db.backends.signals import connection_created
from django.utils import timezone

from sciboard.jobs import broker, leases, parts
from sciboard.jobs.kinds import declarations
from sciboard.jobs.models import Job, Lane, Worker
from sciboard.jobs.queueing import delete_jobs

logger = logging.getLogger(__name__)

#: How long a finished job's outcome, and its files, stay.
LIFETIME = timedelta(days=7)
_SWEEP_SECONDS = 1
_SWEEPS_BETWEEN_TIDYING = 20
_SWEEPS_BETWEEN_SENDING = 4


class Sweeper:
    def __init__(self) -> None:
        self._swept_at: datetime | None = None
        #: By lane: the job that a worker is free for, and for how many sweeps it has been.
        self._stalled: dict[str, tuple[int | None, int]] = {}

    def sweep(self) -> None:
        """Goes by the time of the sweep before, so that after an outage the workers get to renew first."""
        previous, self._swept_at = self._swept_at, None
        if previous and (lost := leases.reclaim_expired(by=previous)):
            logger.warning("Took back %d jobs whose workers fell silent", lost)
        parts.follow_all()
        for lane in Lane.values:
            self._resend(lane)
        self._swept_at = timezone.now()

    def _resend(self, lane: str) -> None:
        """If a job waits beside a free worker for two sweeps, the lane's messages are lost or used up."""
        line = Job.objects.in_line(lane)
        first = line.values_list("pk", flat=True).first()
        before, sweeps = self._stalled.pop(lane, (None, 0))
        if first and _has_free_worker(lane):
            sweeps = sweeps + 1 if first == before else 0
            self._stalled[lane] = first, sweeps
            if sweeps % _SWEEPS_BETWEEN_SENDING == 1:
                broker.replenish(lane, line.count())


def tidy() -> None:
    for function in (*declarations().upkeep, _delete_old_rows, broker.declare_queues):
        try:
            function()
        except DatabaseError:
            raise
        except Exception:
            logger.exception("The sweeper's %s failed", function.__name__)


def sweep_forever() -> None:
    connection_created.connect(leases.limit_silent_transactions)
    sweeper = Sweeper()
    for turn in count():
        try:
            sweeper.sweep()
            if turn % _SWEEPS_BETWEEN_TIDYING == 0:
                tidy()
        except DatabaseError as error:
            logger.warning("The sweeper cannot reach the database: %s", error)
            sweeper = Sweeper()
        close_old_connections()
        time.sleep(_SWEEP_SECONDS)


def _has_free_worker(lane: str) -> bool:
    return Worker.objects.alive().filter(lane=lane, delay="", is_busy=False).exists()


def _delete_old_rows() -> None:
    expiring = [kind.name for kind in declarations().kinds.values() if not kind.traits.get("is_permanent")]
    if (old := Job.objects.filter(kind__in=expiring, finished_at__lt=timezone.now() - LIFETIME)).exists():
        delete_jobs(old)
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
