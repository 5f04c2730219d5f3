from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leaderboard.frozen.results import drift_from, results_shown_to
from leaderboard.standings import board_shown_to
from leaderboard.table import lay_out
from sciboard import policy
from sciboard.competitions.lookup import find_competition, find_phase
from sciboard.competitions.models import Competition, Phase
from sciboard.submissions.models import Evaluation
from sciboard.submissions.scheduling import lane_of
from sciboard.submissions.status import lane_wait

ROWS_ON_A_PAGE = 100
_LEADERS = 3


def home(request: HttpRequest) -> HttpResponse:
    listed = Competition.objects.filter(visibility=Competition.Visibility.LISTED)
    return render(request, "leaderboard/home.html", {"competitions": listed})


def competition_page(request: HttpRequest, slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    phases = []
    for phase in competition.phases.select_related("split__track", "split__gold"):
        board = board_shown_to(request.user, phase)
        ranked = [row for row in board.teams if row.rank][:_LEADERS] if board else []
        phases.append((phase, [(row, row.values[phase.ranking_metric]) for row in ranked]))
    return render(request, "leaderboard/competition.html", {"competition": competition, "phases": phases})


def board_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    context: dict[str, object] = {"competition": phase.competition, "phase": phase}
    if board := board_shown_to(request.user, phase):
        page = Paginator(board.teams, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
        results = results_shown_to(request.user, phase)
        is_organizer = policy.is_organizer(request.user, phase.competition)
        context |= {
            "results": results,
            "result_is_outdated": is_organizer and results and drift_from(results[0], phase),
            "page": page,
            "table": lay_out(board, phase.benchmark, page),
            "own_team": policy.team_of(request.user, phase.competition),
            **_unscored(phase),
        }
    return render(request, "leaderboard/board.html", context)


def _unscored(phase: Phase) -> dict[str, object]:
    waiting = Evaluation.objects.filter(
        status__in=Evaluation.UNFINISHED, is_rescoring=False, submission__phase=phase
    ).count()
    return {"unscored": waiting, "wait": lane_wait(lane_of(phase.split), waiting)} if waiting else {}
