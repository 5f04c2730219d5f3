"""Where a team stands in a phase: its runs, its quota and its deadline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import prefetch_related_objects
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import can_view_own_scores
from sciboard.errors import Declined
from sciboard.jobs.models import Job
from sciboard.submissions.models import Submission
from sciboard.submissions.quota import Quota, check_deadline, check_has_access, deadline_of, quotas_of
from sciboard.submissions.runs import why_not_primary, why_settled
from sciboard.submissions.selection import counted_runs
from sciboard.submissions.status import (
    EarlyScore,
    early_score_shown_to,
    ranking_figure_shown_to,
    status_of,
    with_status_and_metrics,
)
from sciboard.submissions.time_left import in_words, seconds_left_of
from sciboard.teams.models import Team


@dataclass(frozen=True)
class PastRun:
    submission: Submission
    status: str
    #: The ranking metric as it is shown: a dash where the viewer may not see it.
    figure: str
    early: EarlyScore | None
    #: In words, and empty where it is unknown.
    time_left: str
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

    @property
    def is_unfinished(self) -> bool:
        return any(entry.status in Job.UNFINISHED for entry in self.entries)


def history_of(viewer: User, team: Team, phase: Phase) -> History:
    return histories_of(viewer, team, [phase])[0]


def histories_of(viewer: User, team: Team, phases: Sequence[Phase]) -> list[History]:
    prefetch_related_objects([team], "grants")
    prefetch_related_objects(phases, "competition__organizers")
    submissions = list(with_status_and_metrics(team.submissions.filter(phase__in=phases).order_by("-number")))
    counted, quotas = counted_runs(team, phases), quotas_of(team, phases, timezone.now(), viewer)
    by_phase = {phase: [one for one in submissions if one.phase == phase] for phase in phases}
    left = seconds_left_of(submissions)
    return [_history(viewer, team, one, by_phase[one], counted, quotas[one], left) for one in phases]


def _history(
    viewer: User,
    team: Team,
    phase: Phase,
    submissions: list[Submission],
    counted: frozenset[int],
    quota: Quota,
    seconds_left: Mapping[int, int],
) -> History:
    shows_scores = can_view_own_scores(viewer, phase)
    # Where the best run counts, marking it would tell how the runs compare.
    shows_choice = shows_scores or phase.selection != Phase.Selection.BEST
    can_pick = not why_settled(team, phase)
    entries = [
        PastRun(
            submission=one,
            status=status_of(one),
            figure=ranking_figure_shown_to(viewer, one),
            early=early_score_shown_to(viewer, one),
            time_left=in_words(seconds_left.get(one.pk)),
            counts=shows_choice and one.pk in counted,
            can_be_picked=can_pick and not one.is_primary and not why_not_primary(one),
        )
        for one in submissions
    ]
    deadline = deadline_of(team, phase)
    return History(
        phase=phase,
        entries=entries,
        shows_scores=shows_scores,
        quota=quota,
        extended_to=deadline if deadline != phase.closes_at else None,
        obstacle=_obstacle(team, phase, quota),
    )


def _obstacle(team: Team, phase: Phase, quota: Quota) -> str | None:
    try:
        check_has_access(team, phase, timezone.now())
        check_deadline(team, phase, timezone.now())
        quota.next_charge()
    except Declined as reason:
        return str(reason)
    return None
