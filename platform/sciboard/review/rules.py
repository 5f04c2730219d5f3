"""Who may report a fault in the gold."""

from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Split
from sciboard.teams.rules import team_of


def can_report_gold(viewer: Viewer, split: Split) -> bool:
    return split.gold_is_public and team_of(viewer, split.track.competition) is not None
