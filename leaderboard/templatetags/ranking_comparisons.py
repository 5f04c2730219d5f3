from django import template
from django.db.models import prefetch_related_objects

from leaderboard.ranking_comparison import comparison_shown_to
from sciboard.competitions.models import Competition, Phase
from sciboard.submissions.models import Submission

register = template.Library()
register.simple_tag(comparison_shown_to)


@register.filter
def phases_with_runs(competition: Competition) -> list[Phase]:
    prefetch_related_objects([competition], "organizers")
    runs = Submission.objects.filter(phase__competition=competition, team__isnull=False)
    return list(competition.phases.filter(pk__in=runs.values("phase")).select_related("split__track"))
