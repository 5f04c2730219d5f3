"""Who may download an attached file. The rules for splits are in `competitions.rules`."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.rules import has_terms_to_accept, is_organizer
from sciboard.data_releases.models import Attachment


def attachment_is_out(viewer: Viewer, attachment: Attachment) -> bool:
    """For a viewer who may see the competition. The terms may still stand before it."""
    return attachment.is_released or is_organizer(viewer, attachment.competition)


def attachment_is_behind_terms(viewer: Viewer, attachment: Attachment) -> bool:
    return attachment.needs_terms and has_terms_to_accept(viewer, attachment.competition)
