
from django import forms
from django.contrib.auth.decorators import login_required
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from sciboard import policy
from sciboard.competitions.lookup import find_phase
from sciboard.errors import Declined
from sciboard.submissions.intake import submit
from sciboard.submissions.lookup import find_submission, upload_of
from sciboard.submissions.models import Evaluation
from sciboard.submissions.quota import check_may_upload, quota_of
from sciboard.submissions.status import current_evaluation, score_shown_to, status_of, wait_of
from sciboard.web.requests import SignedInRequest
from scoring import Refusal


class UploadForm(forms.Form):
    # An empty file goes to the reader, whose refusal says what to do.
    file = forms.FileField(label="Prediction file", allow_empty_file=True)


@login_required
def upload_page(request: SignedInRequest, slug: str, phase_slug: str) -> HttpResponse:
    phase = find_phase(request.user, slug, phase_slug)
    team = policy.team_of(request.user, phase.competition)
    if team is None:
        return redirect(f"{reverse('team', args=[slug])}?{urlencode({'next': request.path})}")
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    context = {"competition": phase.competition, "phase": phase, "team": team, "form": form}
    try:
        if form.is_valid():
            return redirect(
                submit(phase=phase, team=team, upload=upload_of(request, form.cleaned_data["file"]))
            )
        check_may_upload(team, phase, timezone.now())
    except Refusal as refusal:
        context["problems"] = refusal.problems
    except Declined as reason:
        context["declined"] = reason
    submissions = team.submissions.filter(phase=phase).prefetch_related("evaluations", "phase__split")
    context["quota"] = quota_of(team, phase, timezone.now())
    context["history"] = [(one, status_of(one)) for one in submissions.order_by("-number")]
    return render(request, "submissions/upload.html", context)


@never_cache
@login_required
def submission_page(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = find_submission(request.user, pk)
    evaluation, status = current_evaluation(submission), status_of(submission)
    score = score_shown_to(request.user, submission)
    benchmark = submission.phase.benchmark
    context = {
        "competition": submission.phase.competition,
        "phase": submission.phase,
        "submission": submission,
        "evaluation": evaluation,
        "status": status,
        "is_unfinished": status in Evaluation.UNFINISHED,
        "wait": wait_of(evaluation) if evaluation and status == Evaluation.Status.QUEUED else None,
        "score": score,
        "figures": [(metric, score.metrics.get(metric.name)) for metric in benchmark.metrics]
        if score
        else [],
    }
    part = "status" if request.headers.get("HX-Request") else "submission"
    return render(request, f"submissions/{part}.html", context)


@never_cache
@login_required
def submission_file(request: SignedInRequest, pk: int) -> FileResponse:
    submission = find_submission(request.user, pk)
    return FileResponse(
        default_storage.open(submission.file),
        as_attachment=True,
        filename=submission.file_name,
        content_type="application/octet-stream",
    )
