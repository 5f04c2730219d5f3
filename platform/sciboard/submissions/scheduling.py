"""Which evaluations have to exist, and their places in line."""

import time
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from sciboard.competitions.changes import refresh_boards, refresh_queue
from sciboard.competitions.loading import split_of_job
from sciboard.competitions.models import Split
from sciboard.competitions.preparing import lane_of
from sciboard.jobs import queueing
from sciboard.jobs.attempts import Attempt, TryLater
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, Priority
from sciboard.submissions.early_scoring import queue_early_scoring
from sciboard.submissions.evaluating import score_run
from sciboard.submissions.models import Evaluation, EvaluationQuerySet, Submission
from sciboard.submissions.selection import counted_on_split

#: Evaluations that are queued or deleted in one transaction.
BATCH = 200
#: Longer than SQLite's waiting writers sleep, so that each gets its turn.
PAUSE_BETWEEN_BATCHES = 0.15
#: Queueing more would only take the processor from the first ones.
_MOST_BATCHES_QUEUED, _REFILL_SECONDS = 10, 20


class _Due(NamedTuple):
    submission_id: int
    team_id: int | None
    gold_id: int
    turn: datetime
    is_rescoring: bool
    was_scored: bool = False


def locked(split: Split) -> Split:
    """The split as it is now. Until the transaction ends, its gold stays and it takes no other upload."""
    fresh = Split.objects.select_for_update(no_key=True).get(pk=split.pk)
    fresh.track = split.track
    return fresh


def schedule(submission: Submission) -> None:
    """Queue a new submission against the split's gold, and against a correction that is under way."""
    split, turn = locked(submission.phase.split), queueing.next_turn(_sender(submission.team_id))
    _queue(
        split,
        [_Due(submission.pk, submission.team_id, pk, turn, pk != split.gold_id) for pk in _gold_ids(split)],
    )
    refresh_queue(split.track.competition_id)


@transaction.atomic
def reconcile(split: Split) -> None:
    """Queue what a new gold version or a new grader signature lacks. Safe to repeat at any time.

    More than one batch is left to a job, as uploads wait for the lock that this holds.
    """
    split = locked(split)
    signature = split.benchmark.signature
    drop_unfinished(Evaluation.objects.filter(gold__split=split).exclude(signature=signature))
    for gold_id in _gold_ids(split):
        if len(rows := list(_lacking(split, gold_id)[: BATCH + 1])) > BATCH:
            job = queue_in_batches.job(f"Queueing the runs of {split}", "", split_id=split.pk)
            if not Job.objects.unfinished().filter(kind=job.kind, arguments=job.arguments).exists():
                queueing.enqueue(job)
            return
        _queue_lacking(split, gold_id, _counted_first(split, rows))
    if split.signature != signature:
        _adopt_signature(split, signature)


def needs_reconciling(split: Split) -> bool:
    """Asked without a lock."""
    signature = split.benchmark.signature
    return (
        split.signature != signature
        or Evaluation.objects.unfinished().filter(gold__split=split).exclude(signature=signature).exists()
        or any(_lacking(split, gold_id).exists() for gold_id in _gold_ids(split))
    )


@job_kind("queue_in_batches")
def queue_in_batches(attempt: Attempt, *, split_id: int) -> Outcome:
    split = split_of_job(split_id)
    for gold_id in _gold_ids(split):
        ids = [row.pk for row in _counted_first(split, list(_lacking(split, gold_id)))]
        for start in range(0, len(ids), BATCH):
            attempt.progress("Queueing", start, len(ids))
            if Evaluation.objects.unfinished().filter(gold=gold_id).count() >= _MOST_BATCHES_QUEUED * BATCH:
                raise TryLater(seconds=_REFILL_SECONDS)
            with transaction.atomic():
                if gold_id not in _gold_ids(split := locked(split)):
                    break
                still = {
                    row.pk: row for row in _lacking(split, gold_id).filter(pk__in=ids[start : start + BATCH])
                }
                _queue_lacking(
                    split, gold_id, [still[pk] for pk in ids[start : start + BATCH] if pk in still]
                )
            time.sleep(PAUSE_BETWEEN_BATCHES)
    with transaction.atomic():
        # Finished first, so that a correction which has come meanwhile gets a job of its own.
        split = locked(split)
        attempt.finish({})
        reconcile(split)
    return {}


@transaction.atomic
def retry(evaluation: Evaluation) -> bool:
    """Give a failed evaluation a fresh set of attempts. False if it has not failed."""
    split = locked(evaluation.submission.phase.split)
    had_failed = queueing.retry(evaluation.job)
    # A correction that is under way has passed over the submission while it counted as failed.
    reconcile(split)
    refresh_queue(split.track.competition_id)
    return had_failed


def mark_rescoring(evaluations: EvaluationQuerySet, *, is_rescoring: bool) -> None:
    """Of the unfinished ones. It also locks their jobs, so that none finishes before the transaction ends."""
    evaluations.jobs().unfinished().update(priority=_priority(is_rescoring))
    evaluations.unfinished().update(is_rescoring=is_rescoring)


def drop_unfinished(evaluations: EvaluationQuerySet) -> None:
    queueing.delete_jobs(evaluations.jobs().unfinished())


def _lacking(split: Split, gold_id: int) -> QuerySet[Submission, Any]:
    own = Evaluation.objects.filter(submission=OuterRef("pk"))
    scored, failed = Exists(own.scored()), Exists(own.failed())
    runs = Submission.objects.filter(phase__split=split, withdrawn_at=None)
    lacking = runs.exclude(Exists(own.filter(gold=gold_id, signature=split.benchmark.signature))).filter(
        scored | ~failed
    )
    return lacking.annotate(was_scored=scored).values_list(
        "pk", "team", "received_at", "was_scored", named=True
    )


def _counted_first(split: Split, rows: list[Any]) -> list[Any]:
    """A correction's preview needs only those."""
    counted = counted_on_split(split) if rows else set()
    return sorted(rows, key=lambda row: (row.team is not None and row.pk not in counted, row.received_at))


def _queue_lacking(split: Split, gold_id: int, rows: list[Any]) -> None:
    """Rescorings get one turn, and so are started in this order."""
    now, due = timezone.now(), []
    for row in rows:
        is_rescoring = row.was_scored or gold_id != split.gold_id
        turn = now if row.was_scored else row.received_at
        due.append(_Due(row.pk, row.team, gold_id, turn, is_rescoring, row.was_scored))
    _queue(split, due)


def _queue(split: Split, due: list[_Due]) -> None:
    needs, model = split.benchmark.needs_bertscore, split.benchmark.bertscore_model
    jobs = [score_run.job("Scoring a run", "", needs_bertscore=needs, bertscore_model=model) for _ in due]
    lane, signature = lane_of(split), split.benchmark.signature
    for job, one in zip(jobs, due, strict=True):
        job.lane, job.priority = lane, _priority(one.is_rescoring)
        job.sender, job.turn = _sender(one.team_id), one.turn
    evaluations = (
        Evaluation(
            submission_id=one.submission_id,
            gold_id=one.gold_id,
            signature=signature,
            is_rescoring=one.is_rescoring,
            job=job,
        )
        for job, one in zip(queueing.enqueue_all(jobs), due, strict=True)
    )
    saved = Evaluation.objects.bulk_create(evaluations, batch_size=500)
    queue_early_scoring(split, [row for row, one in zip(saved, due, strict=True) if not one.was_scored])


def _adopt_signature(split: Split, signature: str) -> None:
    """The boards move to the installed grader all at once, when it has scored everything."""
    if not Evaluation.objects.unfinished().filter(gold=split.gold_id).exists():
        Split.objects.filter(pk=split.pk).update(signature=signature)
        refresh_boards(split.track.competition_id)


def _gold_ids(split: Split) -> Iterable[int]:
    return filter(None, (split.gold_id, split.pending_gold_id))


def _priority(is_rescoring: bool) -> Priority:
    return Priority.LOW if is_rescoring else Priority.NORMAL


def _sender(team_id: int | None) -> str:
    return f"team:{team_id or 0}"
