"""The dashboard's figures."""

from dataclasses import dataclass
from datetime import UTC, date, timedelta

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from sciboard.competitions.models import Competition, Split
from sciboard.competitions.preparing import lane_of
from sciboard.competitions.rules import competition_scope
from sciboard.jobs.models import Job, Lane, Worker
from sciboard.submissions.models import Evaluation, Submission

_FEWEST_DAYS, _MOST_DAYS = 14, 90
_JOBS_SHOWN = 10


@dataclass(frozen=True)
class Bar:
    day: date
    count: int
    #: Percent of the tallest bar.
    height: int

    @property
    def top(self) -> int:
        return 100 - self.height


@dataclass(frozen=True)
class LaneState:
    label: str
    queued: int
    running: int
    workers: list[Worker]


def team_submissions(competition: Competition) -> QuerySet[Submission]:
    return Submission.objects.filter(phase__competition=competition).exclude(team=None)


def daily_submissions(competition: Competition) -> list[Bar]:
    """A bar for each UTC day, up to today or, where it has long been quiet, up to the last upload."""
    by_day = team_submissions(competition).values_list(TruncDate("received_at", tzinfo=UTC))
    counts: dict[date, int] = dict(by_day.annotate(Count("pk")))
    if not counts:
        return []
    last, today = max(counts), timezone.now().date()
    if 0 < (today - last).days < _FEWEST_DAYS:
        last = today
    length = min(max((last - min(counts)).days + 1, _FEWEST_DAYS), _MOST_DAYS)
    days = {day: counts.get(day, 0) for day in (last - timedelta(back) for back in reversed(range(length)))}
    peak = max(days.values())
    return [Bar(day, count, -(-100 * count // peak)) for day, count in days.items()]


def lane_states(competition: Competition) -> list[LaneState]:
    splits = Split.objects.filter(track__competition=competition).exclude(gold=None).select_related("track")
    own = Job.objects.filter(evaluation__submission__phase__competition=competition)
    lanes = {lane_of(split) for split in splits}
    if competition.phases.exclude(extraction_endpoint="").exists():
        lanes.add(Lane.ENDPOINT)
    return [
        LaneState(
            label=lane.label,
            queued=own.filter(lane=lane, state=Job.State.QUEUED).count(),
            running=own.filter(lane=lane, state=Job.State.RUNNING).count(),
            workers=list(Worker.objects.alive().filter(lane=lane)),
        )
        for lane in sorted(lanes)
    ]


def failures(competition: Competition) -> QuerySet[Evaluation]:
    """Those that still keep a run off a board, or off the preview of a correction."""
    in_use = Q(gold=F("gold__split__gold")) | Q(gold=F("gold__split__pending_gold"))
    by_newer_grader = Evaluation.objects.filter(
        submission=OuterRef("submission"), gold=OuterRef("gold"), pk__gt=OuterRef("pk")
    )
    failed = Evaluation.objects.failed().filter(
        in_use,
        ~Exists(by_newer_grader),
        submission__phase__competition=competition,
        submission__withdrawn_at=None,
    )
    return failed.select_related("submission__team", "submission__phase").order_by("-job__finished_at")


def recent_jobs(competition: Competition) -> list[Job]:
    """Newest first. Of those that the site began by itself, only the ones that are not done."""
    jobs = Job.objects.filter(scope=competition_scope(competition.pk)).exclude(
        owner=None, state=Job.State.DONE
    )
    return list(jobs.order_by("-pk")[:_JOBS_SHOWN])
