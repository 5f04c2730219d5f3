"""A frozen result's public page."""

from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from leaderboard.frozen.results import results_shown_to
from leaderboard.frozen.snapshots import from_stored
from leaderboard.models import Result
from leaderboard.rules import slice_rule
from leaderboard.table import Table, lay_out_for_screen
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import board_is_public, can_view_competition
from sciboard.web.addresses import absolute_url


def result_page(request: HttpRequest, pk: int) -> HttpResponse:
    result = get_object_or_404(
        Result.objects.select_related("phase__competition", "phase__split__track"), pk=pk
    )
    phase = result.phase
    results = results_shown_to(request.user, phase)
    if result not in results or not can_view_competition(request.user, phase.competition):
        raise Http404
    snapshot = from_stored(result.snapshot)
    board = snapshot.board(slice_rule(request.user, phase))
    context = {
        "result": result,
        "results": results,
        "snapshot": snapshot,
        "table": _without_dead_links(lay_out_for_screen(board, board.teams), phase),
        "address": absolute_url(request, result.get_absolute_url()),
        "is_public": board_is_public(phase),
    }
    return render(request, "leaderboard/frozen/result.html", context)


def _without_dead_links(table: Table, phase: Phase) -> Table:
    """Release 0.1.0 deleted a removed row's run, even where a result showed it."""
    stored = set(phase.submissions.filter(team=None).values_list("pk", flat=True))
    references = [
        line if line.row.submission_id in stored else replace(line, row=replace(line.row, submission_id=None))
        for line in table.references
    ]
    return replace(table, references=references)
