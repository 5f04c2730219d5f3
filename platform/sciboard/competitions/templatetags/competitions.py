from django import template

from sciboard.accounts.models import Viewer
from sciboard.competitions.lookup import with_access_facts
from sciboard.competitions.models import Competition, Phase
from sciboard.competitions.rules import can_explore, can_organize, is_organizer

register = template.Library()
register.filter("may_organize", can_organize)
register.filter("organizes", is_organizer)


@register.simple_tag
def phase_to_explore(viewer: Viewer, competition: Competition, current: object) -> Phase | None:
    """The page's own phase if the viewer may browse its items, or else the first that they may."""
    phases = with_access_facts(competition.phases.all())
    own_first = sorted(phases, key=lambda phase: phase != current)
    return next((phase for phase in own_first if can_explore(viewer, phase)), None)
