"""A job that divides its work into parts: jobs of their own, which any workers share.

Meanwhile the whole counts as running, but no worker holds it. It runs again once its parts are done.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Max, Q, Sum

from sciboard.jobs import leases
from sciboard.jobs.attempts import Attempt, Divide, Interrupted, percent_of
from sciboard.jobs.kinds import Outcome
from sciboard.jobs.models import Job, PartData, Priority
from sciboard.jobs.queueing import TURN_GAP, enqueue_all, lane_wait, next_turn

_State = Job.State


@transaction.atomic
def divide(whole: Job, division: Divide) -> None:
    """Only if the lease is still held."""
    if not leases.leave_to_parts(whole, step=division.step):
        return
    parts = [part for part, _ in division.parts]
    for part in parts:
        part.whole, part.title = whole, division.step
    # Its priority may have changed since it was claimed.
    _line_up(Job.objects.get(pk=whole.pk), parts)
    enqueue_all(parts)
    given = [(whole, division.found), *division.parts]
    PartData.objects.bulk_create([PartData(job=job, data=data) for job, data in given], batch_size=100)


def work_of(part: Job) -> bytes:
    if (data := PartData.objects.filter(job=part).values_list("data", flat=True).first()) is None:
        raise Interrupted
    return bytes(data)


@transaction.atomic
def finish_part(attempt: Attempt, found: bytes) -> Outcome:
    # In the order in which deleting the whole locks these rows.
    PartData.objects.filter(job=attempt.job).update(data=found)
    return attempt.finish({})


def found_for(whole: Job) -> list[bytes]:
    """By itself before it was divided, and then by its parts. Empty if it has not been divided."""
    jobs = [whole.pk, *whole.parts.filter(state=_State.DONE).values_list("pk", flat=True)]
    return list(map(bytes, PartData.objects.filter(job__in=jobs).values_list("data", flat=True)))


def follow_all() -> None:
    for pk in Job.objects.divided().values_list("pk", flat=True):
        follow(pk)


@transaction.atomic
def follow(whole_id: int) -> None:
    """Have a whole show how far its parts are, fail with one of them, or go on after the last."""
    if (whole := Job.objects.divided().select_for_update(no_key=True).filter(pk=whole_id).first()) is None:
        return
    parts = whole.parts.aggregate(
        all=Count("pk"),
        done=Count("pk", filter=Q(state=_State.DONE)),
        failed=Max("pk", filter=Q(state=_State.FAILED)),
        under_way=Sum("percent", default=0),
        step=Max("title"),
        lane=Max("lane"),
    )
    if parts["done"] == parts["all"] or whole.is_cancelling:
        leases.resume(whole)
    elif parts["failed"]:
        leases.fail_with(whole, whole.parts.get(pk=parts["failed"]))
    else:
        percent = percent_of(100 * parts["done"] + parts["under_way"], 100 * parts["all"])
        step = lane_wait(parts["lane"], place=0).reason or parts["step"]
        # A part that starts over does not set the figure back.
        Job.objects.filter(pk=whole.pk).update(step=step[:200], percent=max(percent, whole.percent or 0))
        if moved := list(whole.parts.unfinished().exclude(priority=whole.priority).order_by("pk")):
            _line_up(whole, moved)
            Job.objects.bulk_update(moved, ["priority", "turn"], batch_size=100)


def _line_up(whole: Job, parts: Sequence[Job]) -> None:
    """As a sender's flood: later jobs pass them, even that sender's, and two senders' parts take turns."""
    sender = f"parts of {whole.sender or whole.pk}"
    first, gap = next_turn(sender), TURN_GAP
    if whole.priority > Priority.NORMAL:
        # All else passes a backlog anyway, and its own order stays.
        first, gap = whole.turn - timedelta.resolution, timedelta()
    for number, part in enumerate(parts):
        part.priority, part.sender, part.turn = whole.priority, sender, first + number * gap
