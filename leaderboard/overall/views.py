"""The overall board's page."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.overall.lookup import find_overall, overall_in_view
from leaderboard.responses import cached_response
from leaderboard.table import ROWS_ON_A_PAGE, lay_out_for_screen
from sciboard.competitions.rules import shown_part
from sciboard.teams.rules import team_of


def overall_page(request: HttpRequest, slug: str) -> HttpResponse:
    overall = find_overall(request.user, slug)
    competition = overall.settings.competition

    def page() -> HttpResponse:
        context: dict[str, object] = {
            "competition": competition,
            "overall": overall,
            "parts": [(phase, shown_part(phase)) for phase in overall.phases],
        }
        if board := overall_in_view(request.user, overall, request.GET):
            shown = Paginator(board.teams, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
            context |= {
                "board": board,
                "page": shown,
                "table": lay_out_for_screen(board, list(shown)),
                "sort": board.sort or board.ranking_metric,
                "own_team": team_of(request.user, competition),
            }
        return render(request, "leaderboard/overall.html", context)

    return cached_response(request, overall.version, page)
