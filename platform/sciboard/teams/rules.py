"""Which team a viewer acts for, and so which jobs they manage."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Competition
from sciboard.jobs.kinds import job_scope
from sciboard.teams.models import Team


def team_of(viewer: Viewer, competition: Competition) -> Team | None:
    if not viewer.is_authenticated:
        return None
    return competition.teams.filter(memberships__user=viewer).first()


def teams_of(viewer: Viewer) -> dict[int, Team]:
    """By the key of their competition."""
    teams = Team.objects.filter(memberships__user=viewer) if viewer.is_authenticated else ()
    return {team.competition_id: team for team in teams}


def _is_member(viewer: Viewer, team_id: int) -> bool:
    return viewer.is_authenticated and viewer.memberships.filter(team=team_id).exists()


team_scope = job_scope("team", _is_member)
