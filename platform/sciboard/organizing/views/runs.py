"""All teams' submissions, and hiding one."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.organizing import activity, moderation
from sciboard.organizing.forms.people import ReasonForm
from sciboard.organizing.views.base import (
    address,
    button,
    form_page,
    paged,
    show,
)
from sciboard.submissions.status import ranking_figure_shown_to, status_of, with_status_and_metrics
from sciboard.web.forms import bind
from sciboard.web.requests import next_url


class RunFilter(forms.Form):
    def __init__(self, *arguments: Any, competition: Competition) -> None:
        super().__init__(*arguments)
        for name, rows in (("phase", competition.phases.all()), ("team", competition.teams.order_by("name"))):
            self.fields[name] = forms.ModelChoiceField(rows, required=False, empty_label="All")


def run_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    form = RunFilter(request.GET, competition=competition)
    chosen = {name: row for name, row in form.cleaned_data.items() if row} if form.is_valid() else {}
    submissions = activity.team_submissions(competition).filter(**chosen).order_by("-received_at", "-pk")
    page = paged(request, with_status_and_metrics(submissions.prefetch_related("team")))
    runs = [(one, status_of(one), ranking_figure_shown_to(request.user, one)) for one in page]
    return show(request, competition, "runs", form=form, page=page, runs=runs)


def hide_run(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    submission = get_object_or_404(activity.team_submissions(competition), pk=pk)
    return form_page(
        request,
        competition,
        bind(ReasonForm, request),
        partial(moderation.hide_run, submission=submission, actor=request.user),
        heading=f"Hide run {submission.number} of {submission.team} in {submission.phase}",
        intro="The leaderboard falls back on the team's next run. The team sees your reason.",
        submit="Hide the run",
        done="The run is hidden.",
        back=next_url(request) or address("organize_runs", competition),
    )


@button("organize_runs")
def show_run(request: SignedInRequest, competition: Competition, pk: int) -> str:
    submission = get_object_or_404(activity.team_submissions(competition), pk=pk)
    moderation.show_run(submission=submission, actor=request.user)
    return "The run is shown again."
