"""A phase's live board, on this site and framed in another."""

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_exempt

from leaderboard.frozen.results import is_outdated, results_shown_to
from leaderboard.responses import reusable, version_of
from leaderboard.table import lay_out_for_screen
from leaderboard.viewing import board_in_view
from sciboard import policy
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Phase
from sciboard.submissions.models import Evaluation
from sciboard.submissions.scheduling import lane_of
from sciboard.submissions.status import Wait, lane_wait

ROWS_ON_A_PAGE = 100


def board_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    wait = _wait_of_last_upload(phase) if policy.can_view_board(request.user, phase) else None

    def page() -> HttpResponse:
        results = results_shown_to(request.user, phase)
        is_organizer = policy.is_organizer(request.user, phase.competition)
        context = {
            **_standings(request, phase),
            "results": results,
            "result_is_outdated": is_organizer and results and is_outdated(results[0], phase),
            "is_public": policy.board_is_public(phase),
            "own_team": policy.team_of(request.user, phase.competition),
            "wait": wait,
        }
        return render(request, "leaderboard/board.html", context)

    return reusable(request, (version_of(phase), wait), page)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # Typed for views without arguments.
def embedded_board(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    """Any site may frame it, so it shows nothing of whoever is signed in."""
    request.user = AnonymousUser()
    phase = find_phase(request.user, slug, phase_slug)
    return reusable(
        request,
        version_of(phase),
        lambda: render(request, "leaderboard/embedded.html", _standings(request, phase)),
    )


def _standings(request: HttpRequest, phase: Phase) -> dict[str, object]:
    context: dict[str, object] = {"competition": phase.competition, "phase": phase}
    if board := board_in_view(request.user, phase, request.GET):
        page = Paginator(board.teams, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
        context |= {
            "board": board,
            "page": page,
            "table": lay_out_for_screen(board, phase.benchmark, list(page)),
            "sort": request.GET.get("sort") or board.ranking_metric,
        }
    return context


def _wait_of_last_upload(phase: Phase) -> Wait | None:
    """Its place is the number of the phase's uploads that are not scored yet."""
    waiting = Evaluation.objects.filter(
        status__in=Evaluation.UNFINISHED, is_rescoring=False, submission__phase=phase
    ).count()
    return lane_wait(lane_of(phase.split), waiting) if waiting else None
