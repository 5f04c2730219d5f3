"""Which splits agents are served."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Split
from sciboard.competitions.rules import can_view_inputs


def can_play_environment(viewer: Viewer, split: Split) -> bool:
    """Rewards give the gold away, so not even an organizer is served a hidden split."""
    return split.gold_is_public and can_view_inputs(viewer, split)
