"""Which team a viewer acts for, and what they may do for it."""

from sciboard.accounts.models import User, Viewer
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import is_organizer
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


def captain_of(team: Team) -> User | None:
    """The member who joined first. None once all have deleted their accounts."""
    first = team.memberships.select_related("user").first()
    return first.user if first else None


def can_rename_team(viewer: Viewer, team: Team) -> bool:
    is_captain = team.status != Team.Status.DISQUALIFIED and captain_of(team) == viewer
    return is_captain or is_organizer(viewer, team.competition)


def _is_member(viewer: Viewer, team_id: int) -> bool:
    return viewer.is_authenticated and viewer.memberships.filter(team=team_id).exists()


team_scope = job_scope("team", _is_member)
