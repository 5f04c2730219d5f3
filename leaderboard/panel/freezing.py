"""The organizer's page that freezes a result."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leaderboard.frozen.results import drift_from, freeze, obstacles_to_freezing, results_shown_to
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import board_is_public
from sciboard.organizing.moderation import retry_evaluation, retry_within_quota
from sciboard.submissions.closing import failed_runs
from sciboard.submissions.models import Evaluation
from sciboard.web.forms import bind, errors_shown_on
from sciboard.web.notices import outcome_shown


class FreezeForm(forms.Form):
    reason = forms.CharField(
        required=False,
        max_length=1000,
        help_text="Shown with the result. Every result after the first needs one.",
    )


def freezing_page(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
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
        "is_public": board_is_public(phase),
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
