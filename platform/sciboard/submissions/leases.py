"""An evaluation as a job. Each step is a conditional UPDATE, so a late or repeated one does nothing."""

import uuid
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F, QuerySet
from django.utils import timezone

from sciboard.competitions.changes import refresh_boards
from sciboard.submissions.models import Evaluation, ItemResults, Score, Submission
from sciboard.submissions.scheduling import TURN_GAP, locked, reconcile, wake_on_commit
from scoring import ItemScores

MAX_ATTEMPTS = 3
#: A worker that vanished may have been killed from outside, so its file gets more.
MAX_ATTEMPTS_IF_VANISHED = 5
_Status = Evaluation.Status
_RELEASED = {"lease": None, "lease_until": None, "step": "", "percent": 0}


def queue_of(lane: str) -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(status=_Status.QUEUED, lane=lane).order_by("is_rescoring", "turn", "pk")


def claim(lane: str) -> Evaluation | None:
    """Take the lease on the first evaluation in line."""
    while (pk := queue_of(lane).values_list("pk", flat=True).first()) is not None:
        lease = uuid.uuid4()
        Evaluation.objects.filter(pk=pk, status=_Status.QUEUED).update(
            status=_Status.RUNNING,
            lease=lease,
            lease_until=_lease_end(),
            attempts=F("attempts") + 1,
            started_at=timezone.now(),
        )
        related = Evaluation.objects.select_related("gold", "submission__phase__split__track")
        if evaluation := related.filter(pk=pk, lease=lease).first():
            return evaluation
    return None


def renew(evaluation: Evaluation, *, step: str, percent: int) -> bool:
    """False if the lease has gone to another worker."""
    return bool(_held(evaluation).update(lease_until=_lease_end(), step=step[:200], percent=percent))


@transaction.atomic
def finish(evaluation: Evaluation, item_scores: ItemScores, scores: Sequence[Score]) -> bool:
    """Store the result, if the lease is still held."""
    still_held = _held(evaluation).update(
        status=_Status.SCORED,
        finished_at=timezone.now(),
        warnings=list(item_scores.warnings),
        method=item_scores.method[:200],
        **_RELEASED,
    )
    if still_held:
        ItemResults.objects.create(evaluation=evaluation, data=item_scores.to_bytes())
        Score.objects.bulk_create(scores)
        refresh_boards(evaluation.submission.phase.competition_id)
    return bool(still_held)


def hand_back(evaluation: Evaluation, *, turn: datetime | None = None) -> None:
    """Return it to its place in line, or to `turn`, at no cost in attempts: the file was not at fault."""
    turn = turn or evaluation.turn
    _held(evaluation).update(status=_Status.QUEUED, attempts=F("attempts") - 1, turn=turn, **_RELEASED)


def record_failure(evaluation: Evaluation, *, cause: str) -> None:
    _retry_or_fail(_held(evaluation), evaluation, cause, MAX_ATTEMPTS)


@transaction.atomic
def retry(evaluation: Evaluation) -> bool:
    """Give a failed evaluation a fresh set of attempts. False if it has not failed."""
    split = locked(evaluation.submission.phase.split)
    failed = Evaluation.objects.filter(pk=evaluation.pk, status=_Status.FAILED)
    had_failed = failed.update(status=_Status.QUEUED, attempts=0, error="", finished_at=None)
    # A correction that is under way has passed over the submission while it counted as failed.
    reconcile(split)
    wake_on_commit(evaluation.lane)
    return bool(had_failed)


def reclaim_expired(by: datetime | None = None) -> int:
    """Take back the leases that have run out, or had by that time, and were not renewed. Returns how many."""
    expired = Evaluation.objects.filter(status=_Status.RUNNING, lease_until__lt=by or timezone.now())
    evaluations = list(expired)
    for evaluation in evaluations:
        cause = "The worker stopped while scoring it: it crashed, hung, was killed or ran out of memory."
        _retry_or_fail(expired & _held(evaluation), evaluation, cause, MAX_ATTEMPTS_IF_VANISHED)
    return len(evaluations)


def limit_silent_transactions(connection: BaseDatabaseWrapper, **_: object) -> None:
    """A process that is paused or cut off inside a transaction keeps its locks no longer than a lease."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = '{settings.LEASE_SECONDS}s'")


@transaction.atomic
def _retry_or_fail(row: QuerySet[Evaluation], evaluation: Evaluation, cause: str, limit: int) -> None:
    if evaluation.attempts < limit:
        # Behind those who are waiting now, in case it is this file that does the harm.
        row.update(status=_Status.QUEUED, turn=timezone.now() + TURN_GAP, cause=cause, **_RELEASED)
        return
    outcome = (
        "It is off the leaderboard until they retry it" if evaluation.is_rescoring else "It costs no quota"
    )
    error = (
        f"Scoring failed {evaluation.attempts} times on our side, and the organizers can see why. {outcome}."
    )
    if row.update(status=_Status.FAILED, finished_at=timezone.now(), error=error, cause=cause, **_RELEASED):
        first_scoring = Submission.objects.filter(evaluations=evaluation, evaluations__is_rescoring=False)
        first_scoring.update(charge=Submission.Charge.FREE)


def _held(evaluation: Evaluation) -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(pk=evaluation.pk, status=_Status.RUNNING, lease=evaluation.lease)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
