"""Finds lost work and wakes it again. Any number of sweepers may run."""

import logging
import time
from datetime import timedelta
from itertools import count

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from sciboard.celery import prune_embedded_broker
from sciboard.competitions.models import Split
from sciboard.submissions import leases
from sciboard.submissions.closing import LONGEST_CHECK
from sciboard.submissions.models import Arrival, Lane, Worker
from sciboard.submissions.scheduling import reconcile, unprepared_gold, wake
from scoring import Refusal

logger = logging.getLogger(__name__)

_SWEEP_SECONDS = 2
_SWEEPS_BETWEEN_TIDYING = 10


def sweep() -> None:
    if lost := leases.reclaim_expired():
        logger.warning("Took back %d evaluations whose workers fell silent", lost)
    for lane in Lane.values:
        if leases.queue_of(lane).exists() or unprepared_gold(lane):
            wake(lane)


def tidy() -> None:
    for split in Split.objects.filter(gold__isnull=False).select_related("track"):
        try:
            reconcile(split)
        except Refusal as refusal:
            logger.error("The split %s has lost its grader: %s", split, refusal)
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()
    Arrival.objects.filter(at__lt=timezone.now() - LONGEST_CHECK).delete()
    prune_embedded_broker()


def sweep_forever() -> None:
    for turn in count():
        try:
            sweep()
            if turn % _SWEEPS_BETWEEN_TIDYING == 0:
                tidy()
        except DatabaseError as error:
            logger.warning("The sweeper cannot reach the database: %s", error)
        close_old_connections()
        time.sleep(_SWEEP_SECONDS)
