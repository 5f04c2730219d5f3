"""A board's charts on one page, and each of them as a file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.charts.board_charts import NAMES, board_chart
from leaderboard.charts.drawing import PAGE, Chart, Medium
from leaderboard.charts.files import MEDIA, chart_download
from leaderboard.freshness import current_phase
from leaderboard.responses import cached_response, version_of
from leaderboard.standings import Board, board_shown_to
from leaderboard.viewing import NoSuchView
from sciboard.competitions.models import Phase


def charts_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = current_phase(request.user, slug, phase_slug)

    def page() -> HttpResponse:
        board = board_shown_to(request.user, phase)
        context: dict[str, object] = {"competition": phase.competition, "phase": phase, "board": board}
        if board:
            charts = {name: chart for name in NAMES if (chart := _draw(request, phase, board, name, PAGE))}
            context |= {"charts": charts, "breakdown": _breakdown(request, board)}
        return render(request, "leaderboard/charts/charts.html", context)

    return cached_response(request, version_of(phase), page)


def chart_file(request: HttpRequest, slug: str, phase_slug: str, chart: str, suffix: str) -> HttpResponse:
    phase = current_phase(request.user, slug, phase_slug)

    def file() -> HttpResponse:
        board = board_shown_to(request.user, phase)
        drawn = _draw(request, phase, board, chart, MEDIA[suffix]) if board else None
        if drawn is None:
            raise NoSuchView("This leaderboard shows no such chart.")
        return chart_download(drawn, f"{slug}-{phase_slug}-{chart}", suffix)

    return cached_response(request, version_of(phase), file)


def _breakdown(request: HttpRequest, board: Board) -> str | None:
    return request.GET.get("by") or next(iter(board.breakdowns), None)


def _draw(request: HttpRequest, phase: Phase, board: Board, name: str, medium: Medium) -> Chart | None:
    return board_chart(request.user, phase, board, name, _breakdown(request, board), medium)
