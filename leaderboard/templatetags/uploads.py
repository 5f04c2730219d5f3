from django import template

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.submissions.quota import is_open_to_team
from sciboard.teams.rules import team_of

register = template.Library()
register.filter(is_open_to_team)


@register.filter
def is_open_to(phase: Phase, viewer: Viewer) -> bool:
    return is_open_to_team(phase, team_of(viewer, phase.competition) if phase.state == "closed" else None)
