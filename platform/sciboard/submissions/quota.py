"""When, and how often, a team may upload."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Count, Q
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models import Phase
from sciboard.errors import NotAllowed, QuotaUsed
from sciboard.submissions.models import Submission
from sciboard.submissions.uploaders import uploaded_by
from sciboard.teams.models import Team


@dataclass(frozen=True)
class Quota:
    #: None where the phase sets no such limit.
    left_today: int | None
    left_in_total: int | None
    #: Granted by an organizer, and good beyond either limit.
    extras_left: int
    resets_at: datetime
    #: How many of the member's uploads for other teams are taken off what is left.
    carried: int = 0

    @property
    def remaining(self) -> int | None:
        limits = [left for left in (self.left_today, self.left_in_total) if left is not None]
        return min(limits) + self.extras_left if limits else None

    def next_charge(self) -> Submission.Charge:
        if self.left_today != 0 and self.left_in_total != 0:
            return Submission.Charge.QUOTA
        if self.extras_left:
            return Submission.Charge.EXTRA
        who = "Counting your uploads for another team, your team" if self.carried else "Your team"
        if self.left_in_total == 0:
            raise QuotaUsed(f"{who} has used all its submissions for this phase.")
        raise QuotaUsed(f"{who} has used today's submissions. The next day starts {_utc(self.resets_at)}.")


def quota_of(team: Team, phase: Phase, at: datetime, member: User | None = None) -> Quota:
    return quotas_of(team, [phase], at, member)[phase]


def quotas_of(
    team: Team, phases: Sequence[Phase], at: datetime, member: User | None = None
) -> dict[Phase, Quota]:
    """A member's uploads for other teams count against that member, and not against their teammates."""
    own = Q(team=team)
    days = {phase: _day_around(at, phase) for phase in phases}
    counts: dict[str, Q] = {}
    for phase, (start, end) in days.items():
        charged = Q(phase=phase, charge=Submission.Charge.QUOTA)
        today = charged & Q(received_at__gte=start, received_at__lt=end)
        counts |= {
            f"today{phase.pk}": today,
            f"total{phase.pk}": charged,
            f"carried{phase.pk}": (today if phase.total_quota is None else charged) & ~own,
            f"extras{phase.pk}": own & Q(phase=phase, charge=Submission.Charge.EXTRA),
        }
    runs = Submission.objects.filter((own | uploaded_by(member)) if member else own)
    used = runs.aggregate(**{name: Count("pk", filter=which) for name, which in counts.items()})
    extras = {grant.phase_id: grant.extra_submissions for grant in team.grants.all()}

    def left(limit: int | None, count: str) -> int | None:
        return None if limit is None else max(0, limit - used[count])

    return {
        phase: Quota(
            left_today=left(phase.daily_quota, f"today{phase.pk}"),
            left_in_total=left(phase.total_quota, f"total{phase.pk}"),
            extras_left=left(extras.get(phase.pk), f"extras{phase.pk}") or 0,
            resets_at=end,
            carried=used[f"carried{phase.pk}"],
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


def is_late(team: Team, phase: Phase, at: datetime) -> bool:
    deadline = deadline_of(team, phase)
    return deadline is not None and at > deadline


def is_open_to_team(phase: Phase, team: Team | None) -> bool:
    """A closed phase stays open to a team that was granted a later deadline."""
    if phase.state != "closed":
        return phase.state == "open"
    return team is not None and not is_late(team, phase, timezone.now())


def check_has_access(team: Team, phase: Phase, at: datetime) -> None:
    """All that an upload needs, but for time and quota left."""
    if phase.is_archived:
        raise NotAllowed("This board holds published results and takes no uploads.")
    if team.status == Team.Status.PENDING:
        raise NotAllowed("Your team is waiting for an organizer's approval.")
    if team.status == Team.Status.DISQUALIFIED:
        raise NotAllowed("Your team has been disqualified.")
    if phase.opens_at and at < phase.opens_at:
        raise NotAllowed(f"This phase opens {_utc(phase.opens_at)}.")


def check_deadline(team: Team, phase: Phase, at: datetime) -> None:
    if (deadline := deadline_of(team, phase)) and is_late(team, phase, at):
        raise NotAllowed(f"This phase closed {_utc(deadline)}.")


def _utc(when: datetime) -> str:
    return f"on {when.astimezone(UTC):%Y-%m-%d at %H:%M:%S} UTC"
