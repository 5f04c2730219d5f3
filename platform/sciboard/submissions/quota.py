"""When, and how often, a team may upload."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Count, Q

from sciboard.competitions.models import Phase
from sciboard.errors import NotAllowed, QuotaUsed
from sciboard.submissions.models import Submission
from sciboard.teams.models import Team


@dataclass(frozen=True)
class Quota:
    #: None where the phase sets no such limit.
    left_today: int | None
    left_in_total: int | None
    #: Granted by an organizer, and good beyond either limit.
    extras_left: int
    resets_at: datetime

    @property
    def remaining(self) -> int | None:
        limits = [left for left in (self.left_today, self.left_in_total) if left is not None]
        return min(limits) + self.extras_left if limits else None

    def next_charge(self) -> Submission.Charge:
        if self.left_today != 0 and self.left_in_total != 0:
            return Submission.Charge.QUOTA
        if self.extras_left:
            return Submission.Charge.EXTRA
        if self.left_in_total == 0:
            raise QuotaUsed("Your team has used all its submissions for this phase.")
        raise QuotaUsed(
            f"Your team has used today's submissions. The next day starts {_utc(self.resets_at)}."
        )


def quota_of(team: Team, phase: Phase, at: datetime) -> Quota:
    zone = ZoneInfo(phase.time_zone)
    day_start = datetime.combine(at.astimezone(zone).date(), time(), zone)
    day_end = day_start + timedelta(days=1)
    charged = Q(charge=Submission.Charge.QUOTA)
    used = team.submissions.filter(phase=phase).aggregate(
        today=Count("pk", filter=charged & Q(received_at__gte=day_start, received_at__lt=day_end)),
        total=Count("pk", filter=charged),
        extras=Count("pk", filter=Q(charge=Submission.Charge.EXTRA)),
    )
    grant = team.grants.filter(phase=phase).first()
    return Quota(
        left_today=None if phase.daily_quota is None else max(0, phase.daily_quota - used["today"]),
        left_in_total=None if phase.total_quota is None else max(0, phase.total_quota - used["total"]),
        extras_left=max(0, grant.extra_submissions - used["extras"]) if grant else 0,
        resets_at=day_end,
    )


def deadline_of(team: Team, phase: Phase) -> datetime | None:
    grant = team.grants.filter(phase=phase).first()
    if phase.closes_at and grant and grant.closes_at:
        return max(phase.closes_at, grant.closes_at)
    return phase.closes_at


def check_may_upload(team: Team, phase: Phase, at: datetime) -> None:
    if phase.is_archived:
        raise NotAllowed("This board holds published results and takes no uploads.")
    if team.status == Team.Status.PENDING:
        raise NotAllowed("Your team is waiting for an organizer's approval.")
    if team.status == Team.Status.DISQUALIFIED:
        raise NotAllowed("Your team has been disqualified.")
    if phase.opens_at and at < phase.opens_at:
        raise NotAllowed(f"This phase opens {_utc(phase.opens_at)}.")
    deadline = deadline_of(team, phase)
    if deadline and at > deadline:
        raise NotAllowed(f"This phase closed {_utc(deadline)}.")


def _utc(when: datetime) -> str:
    return f"on {when.astimezone(UTC):%Y-%m-%d at %H:%M:%S} UTC"
