"""The jobs that one worker passes over for a while, because it cannot get their model."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q

from sciboard.jobs.models import Job
from scoring import ModelUnavailable

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 30


class Unready:
    """It is not stored, as a worker on another machine may have the model."""

    def __init__(self) -> None:
        self.jobs = Q()
        self.reasons: set[str] = set()
        self._until = 0.0

    @contextmanager
    def noting(self, job: Job) -> Iterator[None]:
        """Jobs of one kind with equal arguments need the same model."""
        try:
            yield
        except ModelUnavailable as reason:
            logger.error("Jobs are waiting for a model. %s", reason)
            self.jobs |= Q(kind=job.kind, arguments=job.arguments)
            self.reasons.add(str(reason))
            # One pause for all, or downloads that are slow to fail could take turns and leave no time.
            self._until = time.monotonic() + _PAUSE_SECONDS
            raise

    def forget_after_pause(self) -> None:
        if time.monotonic() >= self._until:
            self.jobs, self.reasons = Q(), set()
