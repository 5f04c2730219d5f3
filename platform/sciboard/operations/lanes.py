"""How each lane of the queue stands. It is read from the database, so any process can tell."""

import math
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min
from django.utils import timezone

from sciboard.jobs.models import Job, Priority, Worker, lanes_in_use
from sciboard.submissions.models import Evaluation


@dataclass(frozen=True)
class LaneState:
    name: str
    queued: int
    running: int
    failed: int
    workers: int
    oldest_wait_seconds: float
    #: Infinite if no worker has been heard from.
    heartbeat_age_seconds: float


def lane_states() -> list[LaneState]:
    return [_state(lane) for lane in lanes_in_use()]


def _state(lane: str) -> LaneState:
    queue = (
        Job.objects.in_line(lane)
        .exclude(priority=Priority.IDLE)
        .aggregate(count=Count("pk"), since=Min("created_at"))
    )
    jobs, workers = Job.objects.filter(lane=lane), Worker.objects.filter(lane=lane)
    return LaneState(
        name=lane,
        queued=queue["count"],
        running=jobs.running().count(),
        failed=Evaluation.objects.failed().filter(job__lane=lane).count(),
        workers=Worker.objects.alive().filter(lane=lane).count(),
        oldest_wait_seconds=_seconds_since(queue["since"], never=0),
        heartbeat_age_seconds=_seconds_since(workers.aggregate(last=Max("seen_at"))["last"], never=math.inf),
    )


def _seconds_since(moment: datetime | None, *, never: float) -> float:
    return max(0.0, (timezone.now() - moment).total_seconds()) if moment else never
