"""Which evaluations have to exist, and their places in line."""

import logging
import threading
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q
from django.utils import timezone

from sciboard.celery import app
from sciboard.competitions.changes import refresh_boards
from sciboard.competitions.models import GoldVersion, Split
from sciboard.submissions.models import Evaluation, Lane, Submission
from scoring import Refusal

logger = logging.getLogger(__name__)

WAKE_TASK = "sciboard.wake"
#: Each waiting upload of a team stands this far behind its last, so that a flood lets others pass.
TURN_GAP = timedelta(minutes=1)
_WAKE_WAIT_SECONDS = 0.25
# A broker that hangs ties up no more threads than this.
_senders = threading.BoundedSemaphore(4)


def lane_of(split: Split) -> Lane:
    return Lane.MODEL if split.benchmark.uses_model else Lane.QUICK


def locked(split: Split) -> Split:
    """The split as it is now. Until the transaction ends, its gold stays and it takes no other upload."""
    fresh = Split.objects.select_for_update(no_key=True).get(pk=split.pk)
    fresh.track = split.track
    return fresh


def schedule(submission: Submission) -> None:
    """Queue a new submission against the split's gold, and against a correction that is under way."""
    split = locked(submission.phase.split)
    Evaluation.objects.bulk_create(
        _evaluation(
            submission.pk, split, gold_id, turn=_next_turn(submission), is_rescoring=gold_id != split.gold_id
        )
        for gold_id in _gold_ids(split)
    )
    wake_on_commit(lane_of(split))


@transaction.atomic
def reconcile(split: Split) -> None:
    """Queue what a new gold version or a new grader signature lacks. Safe to repeat at any time."""
    split = locked(split)
    signature = split.benchmark.signature
    own = Evaluation.objects.filter(submission=OuterRef("pk"))
    scored, failed = (Exists(own.filter(status=status)) for status in ("scored", "failed"))
    standing = Submission.objects.filter(scored | ~failed, phase__split=split, withdrawn_at=None)
    missing = [
        _evaluation(pk, split, gold_id, turn=received_at, is_rescoring=was_scored or gold_id != split.gold_id)
        for gold_id in _gold_ids(split)
        for pk, received_at, was_scored in standing.exclude(
            Exists(own.filter(gold=gold_id, signature=signature))
        )
        .annotate(was_scored=scored)
        .values_list("pk", "received_at", "was_scored")
    ]
    if missing:
        Evaluation.objects.bulk_create(missing, batch_size=500, ignore_conflicts=True)
        wake_on_commit(lane_of(split))
    if split.signature != signature:
        _adopt_signature(split, signature)


def unprepared_gold(lane: str) -> list[GoldVersion]:
    """The versions in use whose answers no worker has embedded yet."""
    if lane != Lane.MODEL:
        return []
    in_use = GoldVersion.objects.filter(Q(split__gold=F("pk")) | Q(split__pending_gold=F("pk")))
    waiting = in_use.exclude(prepared_for=F("split__signature")).select_related("split__track")
    return [version for version in waiting if _needs_preparing(version)]


def wake(lane: str) -> None:
    """Best effort, and hardly waited for: workers also find the evaluation in the database by themselves."""
    if _senders.acquire(blocking=False):
        sender = threading.Thread(target=_send_wake, args=[lane], daemon=True)
        sender.start()
        sender.join(_WAKE_WAIT_SECONDS)


def wake_on_commit(lane: str) -> None:
    transaction.on_commit(lambda: wake(lane), robust=True)


def _send_wake(lane: str) -> None:
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(WAKE_TASK, queue=lane, connection=connection, retry=False)
    except Exception as error:
        logger.warning("The broker took no message for the %s lane: %s", lane, error)
    finally:
        _senders.release()


def _needs_preparing(version: GoldVersion) -> bool:
    try:
        benchmark = version.split.benchmark
    except Refusal:
        return False
    return benchmark.uses_model and version.prepared_for != benchmark.signature


def _adopt_signature(split: Split, signature: str) -> None:
    """The boards move to the installed grader all at once, when it has scored everything."""
    unfinished = Evaluation.objects.filter(gold__split=split, status__in=Evaluation.UNFINISHED)
    unfinished.exclude(signature=signature).delete()
    if not unfinished.filter(gold=split.gold_id).exists():
        Split.objects.filter(pk=split.pk).update(signature=signature)
        refresh_boards(split.track.competition_id)


def _gold_ids(split: Split) -> Iterable[int]:
    return filter(None, (split.gold_id, split.pending_gold_id))


def _evaluation(
    submission_id: int, split: Split, gold_id: int, *, turn: datetime, is_rescoring: bool
) -> Evaluation:
    return Evaluation(
        submission_id=submission_id,
        gold_id=gold_id,
        signature=split.benchmark.signature,
        lane=lane_of(split),
        turn=turn,
        is_rescoring=is_rescoring,
    )


def _next_turn(submission: Submission) -> datetime:
    waiting = Evaluation.objects.filter(
        submission__team=submission.team, status__in=Evaluation.UNFINISHED, is_rescoring=False
    )
    last: datetime | None = waiting.aggregate(last=Max("turn"))["last"]
    return max(timezone.now(), last + TURN_GAP) if last else timezone.now()
