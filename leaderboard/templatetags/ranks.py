from typing import NamedTuple

from django import template

from leaderboard.ranking import Row
from leaderboard.standings import Board, board_shown_to
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.teams.models import Team

register = template.Library()


class Place(NamedTuple):
    row: Row
    board: Board

    @property
    def is_shared(self) -> bool:
        return sum(row.rank == self.row.rank for row in self.board.ranked) > 1


@register.simple_tag
def place_of(team: Team, phase: Phase, viewer: Viewer) -> Place | None:
    """None if the team has no rank, and while the phase hides its board from the viewer."""
    if (board := board_shown_to(viewer, phase)) is None:
        return None
    return next((Place(row, board) for row in board.ranked if row.team_id == team.pk), None)
