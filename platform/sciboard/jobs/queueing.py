"""Putting jobs in line, taking them out again, and saying why one waits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import IO

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.config.storage import NewFiles
from sciboard.jobs.broker import announce
from sciboard.jobs.models import Job, JobQuerySet, Priority, Worker

#: Each waiting job of a sender stands this far behind its last, so that a flood lets others pass.
TURN_GAP = timedelta(minutes=1)
#: The folder of the file storage that holds the jobs' inputs.
INPUTS = "job-inputs"


@dataclass(frozen=True)
class Wait:
    """Why a queued job has not started."""

    place: int
    reason: str = ""
    percent: int | None = None


def store_input(files: NewFiles, content: IO[bytes]) -> str:
    """A worker may be on another machine, so an upload goes through the file storage."""
    return files.save(INPUTS, content)


def enqueue(job: Job, *, owner: User | None = None, inputs: NewFiles | None = None) -> Job:
    job.owner, job.input_files = owner, list(inputs.names) if inputs else []
    job.sender = f"user:{owner.pk}" if owner else ""
    job.turn = next_turn(job.sender)
    return enqueue_all([job])[0]


def enqueue_all(jobs: Sequence[Job]) -> list[Job]:
    """With the turns that they have."""
    saved = Job.objects.bulk_create(jobs, batch_size=500)
    for (lane, is_backlog), count in Counter(
        (job.lane, job.priority == Priority.LOW) for job in saved
    ).items():
        announce(lane, min(count, 2 * _processes(lane)) if is_backlog else count)
    return saved


def announce_more_backlog(lane: str) -> None:
    """A backlog of thousands of jobs gets a few messages at first, and then one for each that ends."""
    if Job.objects.in_line(lane)[_processes(lane) :].exists():
        announce(lane)


def _processes(lane: str) -> int:
    return max(1, Worker.objects.alive().filter(lane=lane).count())


def next_turn(sender: str) -> datetime:
    waiting = Job.objects.unfinished().filter(sender=sender, priority__lte=Priority.NORMAL)
    last: datetime | None = waiting.aggregate(last=Max("turn"))["last"] if sender else None
    return max(timezone.now(), last + TURN_GAP) if last else timezone.now()


@transaction.atomic
def cancel(job: Job) -> bool:
    """A running job stops at its next step, unless it finishes first. False if it has ended already."""
    row = Job.objects.filter(pk=job.pk)
    queued = row.filter(state=Job.State.QUEUED)
    return bool(
        queued.update(state=Job.State.CANCELLED, finished_at=timezone.now())
        or row.unfinished().update(is_cancelling=True)
    )


def retry(job: Job, **fields: object) -> bool:
    """Give a failed or cancelled job a fresh set of attempts. False if it is neither."""
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    fresh = {"attempts": 0, "error": "", "is_cancelling": False, "not_before": None, "finished_at": None}
    if was_ended := ended.update(state=Job.State.QUEUED, **fresh, **fields):
        announce(job.lane)
    return bool(was_ended)


@transaction.atomic
def delete_jobs(jobs: JobQuerySet) -> None:
    """With their files. Once the rows are locked, a worker has either stored its result or never will."""
    for inputs, result in jobs.select_for_update(of=["self"]).values_list("input_files", "result"):
        delete_on_commit(*inputs, *filter(None, [result.get("file")]))
    jobs.delete()


def delete_on_commit(*files: str) -> None:
    for name in files:
        transaction.on_commit(partial(default_storage.delete, name), robust=True)


def wait_of(job: Job) -> Wait:
    ahead = Q(priority__lt=job.priority) | Q(priority=job.priority, turn__lt=job.turn)
    return lane_wait(job.lane, place=Job.objects.in_line(job.lane).filter(ahead).count() + 1)


def lane_wait(lane: str, place: int) -> Wait:
    # An empty delay sorts first: one worker that is working is enough.
    worker = Worker.objects.alive().filter(lane=lane).order_by("delay").first()
    if worker is None:
        return Wait(place, "No worker is running just now. The work starts as soon as one is back")
    return Wait(place, worker.delay, worker.percent)
