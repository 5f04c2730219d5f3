"""The charts of a board, by name."""

from collections.abc import Callable, Iterator
from functools import partial

from django.utils.text import slugify

from leaderboard.charts.accuracy import accuracy_chart
from leaderboard.charts.drawing import Chart, Medium
from leaderboard.charts.files import MEDIA, chart_bytes
from leaderboard.charts.heat_map import heat_map
from leaderboard.charts.intervals import interval_chart
from leaderboard.charts.progress import progress_chart
from leaderboard.ranking_comparison import comparison_shown_to
from leaderboard.slices import breakdown_table
from leaderboard.standings import Board
from leaderboard.viewing import NoSuchView
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase

NAMES = ("scores", "progress", "categories", "accuracy")


def board_chart(
    viewer: Viewer, phase: Phase, board: Board, name: str, breakdown: str | None, medium: Medium
) -> Chart | None:
    """None where there is nothing to draw."""
    if name == "scores":
        return interval_chart(phase, board, medium)
    if name == "progress":
        return progress_chart(phase, board, medium)
    if name == "accuracy":
        comparison = comparison_shown_to(viewer, phase)
        return accuracy_chart(comparison, medium) if comparison else None
    if name != "categories" or breakdown is None:
        return None
    table = breakdown_table(viewer, phase, breakdown)
    if table is None:
        raise NoSuchView(f"This leaderboard shows no breakdown “{breakdown}”.")
    return heat_map(phase, table, medium)


def chart_files(viewer: Viewer, phase: Phase, board: Board) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Every chart in every format, with a heat map for each breakdown: a file's name and its maker."""
    charts: dict[str, tuple[str, str | None]] = {name: (name, None) for name in NAMES}
    for number, breakdown in enumerate(board.breakdowns, 1):
        charts[slugify(f"categories {number} {breakdown}")] = "categories", breakdown
    for stem, (name, by) in charts.items():
        for suffix, medium in MEDIA.items():
            if chart := board_chart(viewer, phase, board, name, by, medium):
                yield f"{stem}.{suffix}", partial(chart_bytes, chart, suffix)
