"""The page on which a team checks and submits a file."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import inputs_are_out
from sciboard.submissions.checking import check_file
from sciboard.submissions.fact_questions import questions_of
from sciboard.submissions.forms import UploadForm
from sciboard.submissions.history import history_of
from sciboard.submissions.intake import receive
from sciboard.submissions.lookup import upload_of
from sciboard.submissions.models import Submission
from sciboard.teams.models import Team
from sciboard.teams.rules import team_of
from sciboard.teams.terms import accept_terms, version_to_accept
from sciboard.web.forms import bind, errors_shown_on
from scoring import Refusal


@never_cache
@login_required
def upload_page(request: SignedInRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    team = team_of(request.user, phase.competition)
    if team is None:
        return redirect(f"{reverse('team', args=[slug])}?{urlencode({'next': request.path})}")
    # A check names the ids that a file lacks, so it waits for the inputs to be given out.
    has_inputs = not phase.is_archived and inputs_are_out(request.user, phase.split)
    form = bind(UploadForm, request, questions=questions_of(phase.competition))
    context = {"competition": phase.competition, "phase": phase, "team": team, "form": form}
    if has_inputs and form.is_valid():
        with errors_shown_on(form):
            try:
                if "check" not in request.POST:
                    return redirect(_submit(request, phase, team, form))
                upload = upload_of(request, form.cleaned_data["file"], form.field_choice())
                context["checked"] = check_file(phase, upload.content, upload.sender, upload.fields)
            except Refusal as refusal:
                context["problems"] = refusal.problems
    context |= {
        "is_under_team": True,
        "has_inputs": has_inputs,
        "history": history_of(request.user, team, phase),
        "terms_version": version_to_accept(request.user, phase.competition),
    }
    return render(request, "submissions/upload.html", context)


def _submit(request: SignedInRequest, phase: Phase, team: Team, form: UploadForm) -> Submission:
    accept_terms(competition=phase.competition, user=request.user, version=request.POST.get("terms", ""))
    upload = upload_of(request, form.cleaned_data["file"], form.field_choice())
    receipt = receive(phase=phase, team=team, upload=upload, facts=form.facts(), **form.details())
    if receipt.is_repeat:
        changed = "Its new details are saved." if receipt.has_new_details else "Nothing was changed."
        messages.info(request, f"That file is a repeat of your latest run, and cost no quota. {changed}")
    return receipt.submission
