"""From an address to a competition, phase or split. What the viewer may not see does not exist."""

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Competition, Phase, Split
from sciboard.competitions.rules import can_view_competition


def find_competition(viewer: Viewer, slug: str) -> Competition:
    competition = get_object_or_404(Competition, slug=slug)
    if not can_view_competition(viewer, competition):
        raise Http404
    return competition


def find_phase(viewer: Viewer, slug: str, phase_slug: str) -> Phase:
    phases = Phase.objects.select_related("competition", "split__track", "split__gold")
    phase = get_object_or_404(phases, competition__slug=slug, slug=phase_slug)
    if not can_view_competition(viewer, phase.competition):
        raise Http404
    return phase


def with_access_facts(phases: QuerySet[Phase]) -> QuerySet[Phase]:
    """With all that the rules read to say who sees a phase's items, so that asking them costs no query."""
    return phases.select_related(
        "split__release", "split__track__competition__terms_requirement"
    ).prefetch_related("split__phases", "split__track__competition__organizers")


def find_split_to_correct(competition: Competition, pk: int) -> Split:
    splits = Split.objects.filter(track__competition=competition, gold__isnull=False)
    return get_object_or_404(splits.select_related("track__competition", "gold", "pending_gold"), pk=pk)
