"""Who may take part in a study, and what that shows them."""

from django.db.models import QuerySet

from sciboard.accounts.models import User, Viewer
from sciboard.competitions.models import Image
from sciboard.competitions.rules import (
    SMALLEST_SHOWN_SLICE,
    can_view_gold,
    can_view_inputs,
)
from sciboard.studies.models import Person, Study
from sciboard.teams.rules import team_of
from scoring.datasets import image_names


def study_places(user: User) -> QuerySet[Person]:
    """Each opens its own items, even in a draft and before the split's inputs are out."""
    return user.study_places.filter(is_removed=False)


def is_barred_from_study(user: User, study: Study) -> bool:
    return study.shows_hidden_gold and team_of(user, study.competition) is not None


def can_view_image(viewer: Viewer, image: Image) -> bool:
    if can_view_inputs(viewer, image.split):
        return True
    return viewer.is_authenticated and any(
        image.name in image_names(image.split.benchmark, place.study.items[item_id])
        for place in study_places(viewer).filter(study__split=image.split)
        for item_id in place.assignments.values_list("item_id", flat=True)
    )


def can_view_error_shares(viewer: Viewer, study: Study, errors: int) -> bool:
    """Shares of a few items, or ones that move with each label, would leak single hidden answers."""
    return can_view_gold(viewer, study.split) or (study.is_closed and errors >= SMALLEST_SHOWN_SLICE)
