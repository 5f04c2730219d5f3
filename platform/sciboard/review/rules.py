"""Who may report a fault in the gold."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Split
from sciboard.competitions.rules import can_view_gold
from sciboard.teams.rules import team_of


def can_report_gold(viewer: Viewer, split: Split) -> bool:
    is_shown = split.gold_is_public and can_view_gold(viewer, split)
    return is_shown and team_of(viewer, split.track.competition) is not None
