"""What a Celery task does: claim the first job in its lane, run it, and record how that went."""

import logging
import time
import traceback
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from sciboard.config.outages import outage_of
from sciboard.errors import Declined
from sciboard.jobs import leases, parts
from sciboard.jobs.attempts import ChangeLane, Divide, Interrupted, TryLater, percent_of
from sciboard.jobs.broker import announce
from sciboard.jobs.heartbeat import Heartbeat
from sciboard.jobs.kinds import declarations, traits_of
from sciboard.jobs.models import Job, Priority
from sciboard.jobs.queueing import announce_more_backlog
from sciboard.jobs.unready import Unready
from scoring import ModelUnavailable, Refusal

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 1


class Stopped(BaseException):
    """The worker is shutting down."""


class Runner:
    def __init__(self, lane: str) -> None:
        self.lane = lane
        self.heartbeat = Heartbeat(lane)
        self._claimed: Job | None = None
        self._unready = Unready()
        self._logged_tenth = -1

    def run_next_patiently(self) -> Job | None:
        """Waits out an outage or a missing model, while the jobs stay in line and their pages say why."""
        while True:
            try:
                close_old_connections()
                return self.run_next()
            except ModelUnavailable as reason:
                self.heartbeat.report_delay(f"Waiting for the BERTScore model. {reason}")
                time.sleep(_PAUSE_SECONDS)
            except Exception as error:
                if not (outage := outage_of(error)):
                    raise
                logger.warning("%s, so the %s lane waits: %s", outage.value, self.lane, error)
                self.heartbeat.report_delay(outage.value)
                time.sleep(_PAUSE_SECONDS)

    def run_next(self) -> Job | None:
        """The job that it attempted, if one was waiting. An outage is raised, and costs the job nothing."""
        if interrupted := self._claimed:
            # Behind those who are waiting now, in case the outage touches only this one's files.
            leases.hand_back(interrupted, turn=timezone.now())
            self._claimed = None
        self._set_up()
        self.heartbeat.report_delay("")
        if job := leases.claim(self.lane, self._unready.jobs):
            self._claimed = job
            self._attempt(job)
            self._claimed = None
            if job.whole_id:
                parts.follow(job.whole_id)
            if job.priority == Priority.LOW:
                announce_more_backlog(self.lane)
        return job

    def hand_back(self) -> None:
        """Without the database, its lease runs out instead."""
        if job := self._claimed:
            with suppress(DatabaseError):
                leases.hand_back(job)
            self._claimed = None

    def _set_up(self) -> None:
        """Raises `ModelUnavailable` if it fails, or if it lately has for every job in line."""
        self._unready.forget_after_pause()
        line = Job.objects.in_line(self.lane)
        first = line.exclude(self._unready.jobs).first()
        if first and (setup := traits_of(first).get("setup")):
            with self._unready.noting(first):
                setup(first, self._report_setup)
        elif not first and self._unready.reasons and line.exists():
            raise ModelUnavailable(" ".join(sorted(self._unready.reasons)))

    def _attempt(self, job: Job) -> None:
        try:
            with self.heartbeat.holding(job) as attempt, self._unready.noting(job):
                attempt.passed_over = self._unready.jobs
                leases.finish(job, declarations().kinds[job.kind].run(attempt, **job.arguments))
        except Interrupted:
            leases.confirm_cancellation(job)
        except ChangeLane as change:
            leases.change_lane(job, change.lane.value)
        except Divide as division:
            parts.divide(job, division)
        except TryLater as pause:
            leases.postpone(job, reason=str(pause), seconds=pause.seconds)
            if not pause.seconds:
                announce(self.lane)
        except (Declined, Refusal) as reason:
            leases.refuse(job, reason=str(reason))
        except BaseException as error:
            # Signals to stop raise `Stopped`, so even a SystemExit is the job's own doing.
            if isinstance(error, Stopped | ModelUnavailable) or outage_of(error):
                raise
            logger.exception("%s failed in attempt %d", job, job.attempts)
            leases.record_failure(job, cause="".join(traceback.format_exception_only(error)).strip())

    def _report_setup(self, step: str, done: int, total: int) -> None:
        percent = percent_of(done, total)
        self.heartbeat.report_delay(step, percent if total else None)
        if total and percent // 10 != self._logged_tenth:
            self._logged_tenth = percent // 10
            logger.info("%s: %d%%", step, percent)
