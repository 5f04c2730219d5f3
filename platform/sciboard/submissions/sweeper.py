"""Puts lost work back in line. Any number of sweepers may run."""

import logging
import time
from datetime import datetime, timedelta
from itertools import count

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.db.backends.signals import connection_created
from django.utils import timezone

from sciboard.celery import declare_queues
from sciboard.competitions.models import Split
from sciboard.submissions import leases
from sciboard.submissions.closing import LONGEST_CHECK
from sciboard.submissions.models import Arrival, Lane, Worker
from sciboard.submissions.scheduling import reconcile
from scoring import Refusal

logger = logging.getLogger(__name__)

_SWEEP_SECONDS = 2
_SWEEPS_BETWEEN_TIDYING = 10


def sweep(previous: datetime | None) -> datetime:
    """Goes by the time of the sweep before, so that after an outage the workers get to renew first."""
    if previous and (lost := leases.reclaim_expired(by=previous)):
        logger.warning("Took back %d evaluations whose workers fell silent", lost)
    connection.ensure_connection()
    return timezone.now()


def tidy() -> None:
    for split in Split.objects.filter(gold__isnull=False).select_related("track"):
        try:
            reconcile(split)
        except Refusal as refusal:
            logger.error("The split %s has lost its grader: %s", split, refusal)
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    Arrival.objects.filter(at__lt=timezone.now() - LONGEST_CHECK).delete()
    declare_queues(*Lane.values)


def sweep_forever() -> None:
    connection_created.connect(leases.limit_silent_transactions)
    swept_at = None
    for turn in count():
        try:
            swept_at = sweep(swept_at)
            if turn % _SWEEPS_BETWEEN_TIDYING == 0:
                tidy()
        except DatabaseError as error:
            logger.warning("The sweeper cannot reach the database: %s", error)
            swept_at = None
        close_old_connections()
        time.sleep(_SWEEP_SECONDS)
