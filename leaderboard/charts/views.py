"""A board's charts on one page, and each of them as a file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from leaderboard.charts.accuracy import accuracy_chart
from leaderboard.charts.drawing import Chart
from leaderboard.charts.heat_map import heat_map
from leaderboard.charts.intervals import interval_chart
from leaderboard.charts.progress import progress_chart
from leaderboard.freshness import current_phase
from leaderboard.ranking_comparison import comparison_shown_to
from leaderboard.responses import cached_response, version_of
from leaderboard.slices import breakdown_table
from leaderboard.standings import Board, board_shown_to
from leaderboard.viewing import NoSuchView
from sciboard.competitions.models import Phase
from sciboard.web.downloads import attachment

_NAMES = ("scores", "progress", "categories", "accuracy")


def charts_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = current_phase(request.user, slug, phase_slug)

    def page() -> HttpResponse:
        board = board_shown_to(request.user, phase)
        context: dict[str, object] = {"competition": phase.competition, "phase": phase, "board": board}
        if board:
            charts = {name: chart for name in _NAMES if (chart := _draw(request, phase, board, name))}
            context |= {"charts": charts, "breakdown": _breakdown(request, board)}
        return render(request, "leaderboard/charts/charts.html", context)

    return cached_response(request, version_of(phase), page)


def chart_file(request: HttpRequest, slug: str, phase_slug: str, chart: str) -> HttpResponse:
    phase = current_phase(request.user, slug, phase_slug)

    def file() -> HttpResponse:
        board = board_shown_to(request.user, phase)
        drawn = _draw(request, phase, board, chart) if board else None
        if drawn is None:
            raise NoSuchView("This leaderboard shows no such chart.")
        svg = render_to_string("leaderboard/charts/chart.svg", {"chart": drawn, "stands_alone": True})
        return attachment(f"{slug}-{phase_slug}-{chart}.svg", "image/svg+xml; charset=utf-8", svg)

    return cached_response(request, version_of(phase), file)


def _breakdown(request: HttpRequest, board: Board) -> str | None:
    return request.GET.get("by") or next(iter(board.breakdowns), None)


def _draw(request: HttpRequest, phase: Phase, board: Board, name: str) -> Chart | None:
    """None where there is nothing to draw."""
    if name == "scores":
        return interval_chart(phase, board)
    if name == "progress":
        return progress_chart(phase, board)
    if name == "accuracy":
        comparison = comparison_shown_to(request.user, phase)
        return accuracy_chart(comparison) if comparison else None
    breakdown = _breakdown(request, board)
    if name != "categories" or breakdown is None:
        return None
    table = breakdown_table(request.user, phase, breakdown)
    if table is None:
        raise NoSuchView(f"This leaderboard shows no breakdown “{breakdown}”.")
    return heat_map(phase, table)
