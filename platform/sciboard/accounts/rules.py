"""What an account may do on the whole site."""

from sciboard.accounts.models import Viewer


def can_create_competitions(viewer: Viewer) -> bool:
    return viewer.is_authenticated and (viewer.can_create_competitions or viewer.is_superuser)
