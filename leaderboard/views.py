"""A phase's live board, on this site and framed in another."""

from functools import partial

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.clickjacking import xframe_options_exempt

from leaderboard.cache import VersionedCache
from leaderboard.fact_filters import filter_menus
from leaderboard.freshness import current_phase, unscored_uploads
from leaderboard.frozen.results import is_outdated, results_shown_to
from leaderboard.responses import cached_response, version_of
from leaderboard.rules import slice_rule
from leaderboard.table import ROWS_ON_A_PAGE, lay_out_for_screen
from leaderboard.viewing import board_in_view
from sciboard.accounts.models import Viewer
from sciboard.competitions.models import Phase
from sciboard.competitions.preparing import lane_of
from sciboard.competitions.rules import board_is_public, can_view_board, is_organizer
from sciboard.jobs.queueing import Wait, lane_wait
from sciboard.teams.rules import team_of

_CACHED_CHARACTERS = 4_000_000

_tables = VersionedCache[str](_CACHED_CHARACTERS, len)


def board_page(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = current_phase(request.user, slug, phase_slug)
    wait = _wait_of_last_upload(request.user, phase)

    def page() -> HttpResponse:
        results = results_shown_to(request.user, phase)
        organizes = is_organizer(request.user, phase.competition)
        context = {
            **_standings(request, phase, wait),
            "organizes": organizes,
            "results": results,
            "result_is_outdated": organizes and results and is_outdated(results[0], phase),
            "is_public": board_is_public(phase),
        }
        return render(request, "leaderboard/board.html", context)

    return cached_response(request, (version_of(phase), wait), page)


@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # Typed for views without arguments.
def embedded_board(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    """Any site may frame it, so it shows nothing of whoever is signed in."""
    request.user = AnonymousUser()
    try:
        phase = current_phase(request.user, slug, phase_slug)
    except Http404:
        return _framed_refusal(request, 404, "There is no public leaderboard at this address.")
    wait = _wait_of_last_upload(request.user, phase)

    def page() -> HttpResponse:
        return render(request, "leaderboard/embedded.html", _standings(request, phase, wait, is_framed=True))

    return cached_response(request, (version_of(phase), wait), page, partial(_framed_refusal, phase=phase))


def _framed_refusal(
    request: HttpRequest, status: int, reason: str, phase: Phase | None = None
) -> HttpResponse:
    context = {"reason": reason, "phase": phase, "competition": phase and phase.competition}
    return render(request, "leaderboard/embedded.html", context, status=status)


def _standings(
    request: HttpRequest, phase: Phase, wait: Wait | None, *, is_framed: bool = False
) -> dict[str, object]:
    """The table is the costly part of the page, so signed-in viewers who see the same one share it."""
    context: dict[str, object] = {"competition": phase.competition, "phase": phase, "wait": wait}
    board = board_in_view(request.user, phase, request.GET)
    if board is None:
        return context
    page = Paginator(board.teams, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    team = team_of(request.user, phase.competition)
    context |= {"board": board, "page": page, "own_team": team, "menus": filter_menus(board)}
    marked = team if team and any(row.team_id == team.pk for row in page) else None

    def write() -> str:
        own = {
            "table": lay_out_for_screen(board, list(page)),
            "sort": board.sort or board.ranking_metric,
            "own_team": marked,
            "is_framed": is_framed,
        }
        return render_to_string("leaderboard/standings.html", context | own, request)

    key = (request.get_full_path(), board.part, slice_rule(request.user, phase), marked)
    version = (phase.competition.revision, phase.state, bool(wait) and not page)
    return context | {"standings": _tables.get(key, version, write)}


def _wait_of_last_upload(viewer: Viewer, phase: Phase) -> Wait | None:
    """Its place is the number of the phase's uploads that are not scored yet."""
    waiting = unscored_uploads(phase) if can_view_board(viewer, phase) else 0
    return lane_wait(lane_of(phase.split), waiting) if waiting else None
