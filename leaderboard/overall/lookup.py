"""A competition's overall board, as a viewer may see it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404

from leaderboard.freshness import cached_lookup
from leaderboard.overall.combining import TrackBoard, combine
from leaderboard.responses import version_of
from leaderboard.standings import Board, board_shown_to, cached_board
from leaderboard.viewing import searched_and_sorted
from sciboard.accounts.models import Viewer
from sciboard.competitions.lookup import find_competition
from sciboard.competitions.models import OverallBoard, Phase
from sciboard.competitions.overall import overall_phases
from sciboard.competitions.rules import board_is_public, can_view_overall_board, shown_part


@dataclass(frozen=True)
class Overall:
    settings: OverallBoard
    phases: list[Phase]

    @classmethod
    def of(cls, settings: OverallBoard) -> "Overall":
        return cls(settings, overall_phases(settings))

    @property
    def version(self) -> Hashable:
        """The settings were read first, so they may be of an earlier revision than the phases."""
        return self.settings.competition.revision, *map(version_of, self.phases)

    @property
    def hidden_phases(self) -> list[Phase]:
        return [phase for phase in self.phases if not board_is_public(phase)]

    @property
    def description(self) -> str:
        figure = "rank" if self.settings.mean == OverallBoard.Mean.RANK else "score"
        return (
            f"Ranked by the mean of a team’s {figure}s in {len(self.phases)} tracks. "
            f"{self.settings.rule_for_skipping} A track counts once any team has a score in it."
        )


def find_overall(viewer: Viewer, slug: str) -> Overall:
    def find() -> Overall:
        boards = OverallBoard.objects.select_related("competition")
        return Overall.of(get_object_or_404(boards, competition=find_competition(viewer, slug)))

    return cached_lookup(viewer, slug, Overall, find)


def overall_in_view(viewer: Viewer, overall: Overall, query: Mapping[str, Any]) -> Board | None:
    """Under the parameters `q` and `sort`. None while any of its phases hides its board from the viewer."""
    settings, phases = overall.settings, overall.phases
    if not can_view_overall_board(viewer, phases):
        return None

    def compute() -> Board:
        tracks = [
            TrackBoard(phase.split.track.slug, board, phase.benchmark.display_of(phase.ranking_metric))
            for phase in phases
            if (board := board_shown_to(viewer, phase))
        ]
        return combine(settings, tracks)

    name = settings.mean, settings.skipped, *((phase.pk, shown_part(phase)) for phase in phases)
    return searched_and_sorted(cached_board(phases[0], name, compute), query.get("q"), query.get("sort"))
