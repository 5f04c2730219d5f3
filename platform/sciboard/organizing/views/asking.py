"""Having a model judge a split's answers, or answer a phase as a baseline."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from sciboard.accounts.requests import SignedInRequest
from sciboard.baselines.jobs import queue_baseline
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.judging import jobs as judging
from sciboard.organizing.forms.asking import BaselineForm, JudgeForm
from sciboard.organizing.views.base import address, button
from sciboard.organizing.views.data import find_split
from sciboard.organizing.views.following import upload_page
from sciboard.web.forms import bind


def judge_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    """It shows the split's latest job. After a count, that is with the form that starts the judging."""
    split = find_split(competition, pk)
    job = judging.jobs_on(split).first()
    form = bind(JudgeForm, request, initial={"count_key": job and job.key})
    if form.is_valid():
        try:
            judging.queue_judging(split=split, actor=request.user, **form.cleaned_data)
        except Declined as reason:
            # Not on the form, which would come back with the old count's key beside the new number.
            messages.error(request, str(reason))
        return redirect(request.path)
    context = {
        "competition": competition,
        "split": split,
        "has_endpoints": bool(settings.ENDPOINTS),
        "job": job,
        "requests": judging.counted_requests(job),
        "form": form,
    }
    return render(request, "judging/judge.html", context)


@button("organize")
def count_requests(request: SignedInRequest, competition: Competition, pk: int) -> str:
    judging.queue_count(split=find_split(competition, pk), actor=request.user)
    return "Counting sends nothing to a model."


def run_baseline(request: SignedInRequest, competition: Competition, phase_slug: str) -> HttpResponse:
    phase = get_object_or_404(competition.phases, slug=phase_slug)

    def make_form(*sent: Any, **keywords: Any) -> BaselineForm:
        return BaselineForm(*sent, split=phase.split, **keywords)

    return upload_page(
        request,
        "judging/baseline.html",
        make_form,
        lambda form: queue_baseline(phase=phase, actor=request.user, **form.cleaned_data),
        competition=competition,
        phase=phase,
        has_endpoints=bool(settings.ENDPOINTS),
        heading=f"Run a model on {phase}",
        submit="Run the model",
        back=address("organize_rows", competition, phase_slug),
    )
