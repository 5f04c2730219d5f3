from django import template

from sciboard.accounts.models import Viewer
from sciboard.studies.error_analysis import Distribution, distribution_shown_to
from sciboard.studies.models import Study
from sciboard.studies.people import invitations_for
from sciboard.studies.rules import study_places

register = template.Library()


@register.filter
def has_studies(viewer: Viewer) -> bool:
    return viewer.is_authenticated and (study_places(viewer) | invitations_for(viewer)).exists()


@register.filter
def errors_shown_to(study: Study, viewer: Viewer) -> Distribution | None:
    """For a viewer who may see the scores of the study's run."""
    return distribution_shown_to(viewer, study)
