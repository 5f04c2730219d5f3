"""A worker's hold on a job. Each step is a conditional UPDATE, so a late or repeated one does nothing."""

import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F, Q
from django.utils import timezone

from sciboard.jobs.broker import announce
from sciboard.jobs.kinds import Outcome, traits_of
from sciboard.jobs.models import Job, JobQuerySet, PartData
from sciboard.jobs.queueing import TURN_GAP, delete_on_commit

MAX_ATTEMPTS = 3
#: A worker that vanished may have been killed from outside, so its job gets more.
MAX_ATTEMPTS_IF_VANISHED = 5
_State = Job.State
_RELEASED = {"lease": None, "lease_until": None, "step": "", "percent": None}


def claim(lane: str, passed_over: Q | None = None) -> Job | None:
    """Take the lease on the first job in line."""
    line = Job.objects.in_line(lane).exclude(passed_over or Q())
    while (pk := line.values_list("pk", flat=True).first()) is not None:
        lease = uuid.uuid4()
        Job.objects.in_line(lane).filter(pk=pk).update(
            state=_State.RUNNING,
            lease=lease,
            lease_until=_lease_end(),
            attempts=F("attempts") + 1,
            started_at=timezone.now(),
        )
        if job := Job.objects.filter(pk=pk, lease=lease).first():
            return job
    return None


def renew(job: Job, **fields: object) -> bool:
    """False if the lease has gone to another worker."""
    return bool(_held(job).update(lease_until=_lease_end(), **fields))


def is_cancelling(job: Job) -> bool:
    return _held(job).filter(is_cancelling=True).exists()


def finish(job: Job, outcome: Outcome) -> bool:
    """False if the lease is no longer held. In a transaction, it stays held until that ends."""
    if traits_of(job).get("keeps_inputs"):
        return _end(_held(job), job, _State.DONE, result=outcome, error="")
    if is_held := _end(_held(job), job, _State.DONE, result=outcome, error="", input_files=[]):
        delete_on_commit(*job.input_files)
    return is_held


def confirm_cancellation(job: Job) -> None:
    _end(_held(job), job, _State.CANCELLED, error="")


def hand_back(job: Job, *, turn: datetime | None = None) -> None:
    """Return it to its place in line, or to `turn`, at no cost in attempts: the job was not at fault."""
    _requeue(_held(job), job, attempts=F("attempts") - 1, turn=turn or job.turn)


def change_lane(job: Job, lane: str) -> None:
    if _requeue(_held(job), job, attempts=F("attempts") - 1, lane=lane):
        announce(lane)


def postpone(job: Job, *, reason: str, seconds: float) -> None:
    _requeue(_held(job), job, error=reason, not_before=timezone.now() + timedelta(seconds=seconds))


def leave_to_parts(job: Job, *, step: str) -> bool:
    """It stays running, without a lease and at no cost in attempts."""
    waiting = _RELEASED | {"step": step, "percent": 0}
    return bool(_held(job).update(attempts=F("attempts") - 1, **waiting))


def resume(whole: Job) -> None:
    """Back in the place that it had in line."""
    if _requeue(Job.objects.divided().filter(pk=whole.pk), whole):
        announce(whole.lane)


def fail_with(whole: Job, part: Job) -> None:
    row = Job.objects.divided().filter(pk=whole.pk)
    _fail(row, whole, error=part.error, cause=part.cause, attempts=part.attempts)


def refuse(job: Job, *, reason: str) -> None:
    """It fails at once, as another attempt would end the same way."""
    _fail(_held(job), job, error=reason, cause=reason)


def record_failure(job: Job, *, cause: str) -> None:
    _retry_or_fail(_held(job), job, cause, MAX_ATTEMPTS)


def reclaim_expired(by: datetime | None = None) -> int:
    """Take back the leases that have run out, or had by that time, and were not renewed. Returns how many."""
    expired = Job.objects.running().filter(lease_until__lt=by or timezone.now())
    jobs = list(expired)
    for job in jobs:
        cause = "The worker stopped in the middle of it: it crashed, hung, was killed or ran out of memory."
        _retry_or_fail(expired & _held(job), job, cause, MAX_ATTEMPTS_IF_VANISHED)
    return len(jobs)


def limit_silent_transactions(connection: BaseDatabaseWrapper, **_: object) -> None:
    """A process that is paused or cut off inside a transaction keeps its locks no longer than a lease."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{settings.LEASE_SECONDS}s'")


def _retry_or_fail(row: JobQuerySet, job: Job, cause: str, limit: int) -> None:
    if job.attempts >= limit:
        _fail(row, job, error=f"It failed {job.attempts} times on our side. {cause}", cause=cause)
    # Behind those who are waiting now, in case it is this job that does the harm.
    elif _requeue(row, job, turn=timezone.now() + TURN_GAP, cause=cause):
        announce(job.lane)


@transaction.atomic
def _requeue(row: JobQuerySet, job: Job, **fields: object) -> bool:
    _end(row.filter(is_cancelling=True), job, _State.CANCELLED)
    return bool(row.update(state=_State.QUEUED, **_RELEASED, **fields))


@transaction.atomic
def _fail(row: JobQuerySet, job: Job, **fields: object) -> None:
    if _end(row, job, _State.FAILED, **fields) and (on_failure := traits_of(job).get("on_failure")):
        on_failure(Job.objects.get(pk=job.pk))


@transaction.atomic(savepoint=False)
def _end(row: JobQuerySet, job: Job, state: Job.State, **fields: object) -> bool:
    has_ended = bool(row.update(state=state, finished_at=timezone.now(), **_RELEASED, **fields))
    if has_ended and not job.whole_id:
        job.parts.all().delete()
        PartData.objects.filter(job=job).delete()
    return has_ended


def _held(job: Job) -> JobQuerySet:
    return Job.objects.running().filter(pk=job.pk, lease=job.lease)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
