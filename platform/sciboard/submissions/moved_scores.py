"""Telling a team that a correction has moved its score."""

from collections import defaultdict

from django.conf import settings
from django.contrib.auth.models import AnonymousUser

from sciboard.competitions.models import Phase
from sciboard.competitions.rules import can_view_own_scores, shown_part
from sciboard.mail.models import Topic
from sciboard.submissions.models import Correction
from sciboard.submissions.selection import RANKING_DECIMALS, select_runs, team_scores
from sciboard.teams.notifying import listed, notify_teams
from sciboard.text import isolated
from sciboard.web.addresses import site_url
from scoring.metric import written_score


def tell_moved_scores(correction: Correction) -> None:
    """By the scores that the team sees anyway. Hidden ones decide neither the text nor who gets one."""
    if not settings.SENDS_MAIL:
        return
    split = correction.published.split
    moves: dict[int, list[str]] = defaultdict(list)
    for phase in Phase.objects.filter(split=split):
        # Asked for somebody with no organizer's rights.
        if can_view_own_scores(AnonymousUser(), phase):
            before, after = _counted(phase, correction.replaced_id), _counted(phase, correction.published_id)
            for team_id in before.keys() & after.keys():
                if _rounded(before[team_id]) != _rounded(after[team_id]):
                    moves[team_id].append(_move(phase, before[team_id], after[team_id]))
    opening = "The organizers have published a correction, and your team's counted score has moved:"
    bodies = {team_id: f"{opening}\n\n{listed(lines)}" for team_id, lines in moves.items()}
    notify_teams(Topic.SCORE_CORRECTED, split.track.competition, "A correction has moved your score", bodies)


def _counted(phase: Phase, gold_id: int) -> dict[int, float | None]:
    counted = select_runs(phase, gold_id=gold_id).counted
    scores = team_scores(phase, shown_part(phase), gold_id).filter(evaluation__submission__in=counted)
    rows = scores.values_list("evaluation__submission__team", "metrics")
    return {team_id: metrics.get(phase.ranking_metric) for team_id, metrics in rows}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, RANKING_DECIMALS)


def _move(phase: Phase, before: float | None, after: float | None) -> str:
    metric = phase.ranking
    old, new = written_score(before, metric), written_score(after, metric)
    change = f"from {old} to {new}" if old != new else f"by so little that it still reads {new}"
    return f"{isolated(phase)}: {isolated(metric.label)} {change}\n  {site_url(phase.get_absolute_url())}"
