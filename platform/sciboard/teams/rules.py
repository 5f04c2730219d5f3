"""Which team a viewer acts for."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Competition
from sciboard.teams.models import Team


def team_of(viewer: Viewer, competition: Competition) -> Team | None:
    if not viewer.is_authenticated:
        return None
    return competition.teams.filter(memberships__user=viewer).first()
