from django import template
from django.utils import timezone

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.submissions.quota import deadline_of
from sciboard.teams.models import Team
from sciboard.teams.rules import team_of

register = template.Library()


@register.filter
def is_open_to(phase: Phase, viewer: Viewer) -> bool:
    return is_open_to_team(phase, team_of(viewer, phase.competition) if phase.state == "closed" else None)


@register.filter
def is_open_to_team(phase: Phase, team: Team | None) -> bool:
    """A closed phase stays open to a team that was granted a later deadline."""
    if phase.state != "closed":
        return phase.state == "open"
    deadline = deadline_of(team, phase) if team else None
    return deadline is not None and timezone.now() <= deadline
