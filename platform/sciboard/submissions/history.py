"""Where a team stands in a phase: its runs, its quota and its deadline."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import can_view_own_scores, shown_part
from sciboard.errors import Declined
from sciboard.submissions.models import Score, Submission
from sciboard.submissions.quota import Quota, check_may_upload, deadline_of, quota_of
from sciboard.submissions.runs import why_not_primary, why_settled
from sciboard.submissions.selection import select_runs
from sciboard.submissions.status import current_evaluation, status_of
from sciboard.teams.models import Team


@dataclass(frozen=True)
class PastRun:
    submission: Submission
    status: str
    #: The ranking metric, where the viewer may see it.
    value: float | None
    counts: bool
    can_be_picked: bool


@dataclass(frozen=True)
class History:
    phase: Phase
    #: Newest first.
    entries: list[PastRun]
    shows_scores: bool
    quota: Quota
    #: The team's own, where it is later than the phase's.
    extended_to: datetime | None
    #: Why the team cannot upload now.
    obstacle: str | None


def history_of(viewer: User, team: Team, phase: Phase) -> History:
    submissions = list(
        phase.submissions.filter(team=team).prefetch_related("evaluations").order_by("-number")
    )
    shows_scores = can_view_own_scores(viewer, phase)
    values = _ranking_values(phase, submissions) if shows_scores else {}
    # Where the best run counts, marking it would tell how the runs compare.
    shows_choice = shows_scores or phase.selection != Phase.Selection.BEST
    counted = select_runs(phase, team=team).counted if shows_choice else frozenset()
    can_pick = not why_settled(team, phase)
    entries = [
        PastRun(
            submission=one,
            status=status_of(one),
            value=values.get(one.pk),
            counts=one.pk in counted,
            can_be_picked=can_pick and not one.is_primary and not why_not_primary(one),
        )
        for one in submissions
    ]
    deadline, quota = deadline_of(team, phase), quota_of(team, phase, timezone.now())
    return History(
        phase=phase,
        entries=entries,
        shows_scores=shows_scores,
        quota=quota,
        extended_to=deadline if deadline != phase.closes_at else None,
        obstacle=_obstacle(team, phase, quota),
    )


def _ranking_values(phase: Phase, submissions: list[Submission]) -> dict[int, float | None]:
    evaluations = [current_evaluation(one) for one in submissions if not one.withdrawn_at]
    scores = Score.objects.filter(evaluation__in=[one for one in evaluations if one], part=shown_part(phase))
    return {
        pk: metrics.get(phase.ranking_metric)
        for pk, metrics in scores.values_list("evaluation__submission", "metrics")
    }


def _obstacle(team: Team, phase: Phase, quota: Quota) -> str | None:
    try:
        check_may_upload(team, phase, timezone.now())
        quota.next_charge()
    except Declined as reason:
        return str(reason)
    return None
