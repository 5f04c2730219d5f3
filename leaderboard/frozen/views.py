"""A frozen result's public page, and the organizer's page that makes one."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leaderboard.frozen.results import drift_from, freeze, obstacles_to_freezing, results_shown_to
from leaderboard.frozen.snapshots import from_stored
from leaderboard.models import Result
from leaderboard.table import lay_out_for_screen
from sciboard import policy
from sciboard.competitions.lookup import find_organized
from sciboard.organizing.moderation import retry_evaluation, retry_within_quota
from sciboard.submissions.closing import failed_runs
from sciboard.submissions.models import Evaluation
from sciboard.web.addresses import absolute_url
from sciboard.web.forms import bind, errors_shown_on
from sciboard.web.notices import outcome_shown
from sciboard.web.requests import SignedInRequest


class FreezeForm(forms.Form):
    reason = forms.CharField(
        required=False,
        max_length=1000,
        help_text="Shown with the result. Every result after the first needs one.",
    )


def result_page(request: HttpRequest, pk: int) -> HttpResponse:
    result = get_object_or_404(
        Result.objects.select_related("phase__competition", "phase__split__track"), pk=pk
    )
    phase = result.phase
    results = results_shown_to(request.user, phase)
    if result not in results or not policy.can_view_competition(request.user, phase.competition):
        raise Http404
    snapshot = from_stored(result.snapshot)
    board = snapshot.board(policy.slice_rule(request.user, phase))
    context = {
        "result": result,
        "results": results,
        "snapshot": snapshot,
        "table": lay_out_for_screen(board, snapshot.numbers, board.teams),
        "address": absolute_url(request, result.get_absolute_url()),
        "is_public": policy.board_is_public(phase),
    }
    return render(request, "leaderboard/frozen/result.html", context)


@login_required
def freezing_page(request: SignedInRequest, slug: str, phase_slug: str) -> HttpResponse:
    competition = find_organized(request.user, slug)
    phase = get_object_or_404(competition.phases, slug=phase_slug)
    failed = failed_runs(phase)
    if "retry" in request.POST:
        retry_chosen(request, failed)
        return redirect(request.path)
    form = bind(FreezeForm, request)
    if form.is_valid():
        ticked = request.POST.getlist("without")
        without = [one.submission_id for one in failed if str(one.submission_id) in ticked]
        with errors_shown_on(form):
            result = freeze(
                phase=phase, reason=form.cleaned_data["reason"], without=without, actor=request.user
            )
            messages.success(request, f"{result} is frozen.")
            return redirect(result)
    results = results_shown_to(request.user, phase)
    context = {
        "competition": competition,
        "phase": phase,
        "form": form,
        "failed": failed,
        "obstacles": obstacles_to_freezing(phase),
        "results": results,
        "drift": drift_from(results[0], phase) if results else None,
        "is_public": policy.board_is_public(phase),
    }
    return render(request, "leaderboard/frozen/freezing.html", context)


def retry_chosen(request: SignedInRequest, failed: list[Evaluation]) -> None:
    """Answer a button of `failed_runs.html`."""
    chosen = request.POST["retry"]
    with outcome_shown(request, "Queued to be scored again."):
        if chosen == "all" and retry_within_quota(evaluations=failed, actor=request.user) < len(failed):
            messages.warning(request, "A run whose team has used its refund is retried only on its own.")
        for evaluation in failed:
            if chosen == str(evaluation.pk):
                retry_evaluation(evaluation=evaluation, actor=request.user)
