"""Which evaluations have to exist, and their places in line."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef

from sciboard.competitions.changes import refresh_boards, refresh_queue
from sciboard.competitions.models import Split
from sciboard.competitions.preparing import lane_of
from sciboard.jobs import queueing
from sciboard.jobs.models import Priority
from sciboard.submissions.evaluating import score_run
from sciboard.submissions.models import Evaluation, EvaluationQuerySet, Submission


class _Due(NamedTuple):
    submission_id: int
    team_id: int | None
    gold_id: int
    turn: datetime
    is_rescoring: bool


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
    """Queue what a new gold version or a new grader signature lacks. Safe to repeat at any time."""
    split = locked(split)
    signature = split.benchmark.signature
    own = Evaluation.objects.filter(submission=OuterRef("pk"))
    scored, failed = Exists(own.scored()), Exists(own.failed())
    standing = Submission.objects.filter(scored | ~failed, phase__split=split, withdrawn_at=None)
    for gold_id in _gold_ids(split):
        lacking = standing.exclude(Exists(own.filter(gold=gold_id, signature=signature)))
        rows = lacking.annotate(was_scored=scored).values_list("pk", "team", "received_at", "was_scored")
        is_pending = gold_id != split.gold_id
        _queue(
            split,
            [_Due(pk, team, gold_id, at, was_scored or is_pending) for pk, team, at, was_scored in rows],
        )
    drop_unfinished(Evaluation.objects.filter(gold__split=split).exclude(signature=signature))
    if split.signature != signature:
        _adopt_signature(split, signature)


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


def _queue(split: Split, due: list[_Due]) -> None:
    jobs = [score_run.job("Scoring a run", "", needs_bertscore=split.benchmark.needs_bertscore) for _ in due]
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
    Evaluation.objects.bulk_create(evaluations, batch_size=500)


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
