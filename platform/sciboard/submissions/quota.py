"""When, and how often, a team may upload."""

from collections.abc import Sequence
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
    return quotas_of(team, [phase], at)[phase]


def quotas_of(team: Team, phases: Sequence[Phase], at: datetime) -> dict[Phase, Quota]:
    days = {phase: _day_around(at, phase) for phase in phases}
    counts: dict[str, Q] = {}
    for phase, (start, end) in days.items():
        charged = Q(phase=phase, charge=Submission.Charge.QUOTA)
        counts |= {
            f"today{phase.pk}": charged & Q(received_at__gte=start, received_at__lt=end),
            f"total{phase.pk}": charged,
            f"extras{phase.pk}": Q(phase=phase, charge=Submission.Charge.EXTRA),
        }
    used = team.submissions.aggregate(**{name: Count("pk", filter=which) for name, which in counts.items()})
    extras = {grant.phase_id: grant.extra_submissions for grant in team.grants.all()}

    def left(limit: int | None, count: str) -> int | None:
        return None if limit is None else max(0, limit - used[count])

    return {
        phase: Quota(
            left_today=left(phase.daily_quota, f"today{phase.pk}"),
            left_in_total=left(phase.total_quota, f"total{phase.pk}"),
            extras_left=left(extras.get(phase.pk), f"extras{phase.pk}") or 0,
            resets_at=end,
        )
        for phase, (_, end) in days.items()
    }


def _day_around(at: datetime, phase: Phase) -> tuple[datetime, datetime]:
    zone = ZoneInfo(phase.time_zone)
    start = datetime.combine(at.astimezone(zone).date(), time(), zone)
    return start, start + timedelta(days=1)


def deadline_of(team: Team, phase: Phase) -> datetime | None:
    # Not by a filter, so that a list of phases can prefetch the team's grants.
    grant = next((one for one in team.grants.all() if one.phase_id == phase.pk), None)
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
