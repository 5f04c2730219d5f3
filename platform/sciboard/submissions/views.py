"""A submission's page, and what its team does there."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.config.storage import open_stored
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import wait_of
from sciboard.submissions import runs
from sciboard.submissions.fact_questions import questions_of
from sciboard.submissions.facts import labelled_facts
from sciboard.submissions.forms import DetailsForm
from sciboard.submissions.lookup import find_submission
from sciboard.submissions.models import Submission
from sciboard.submissions.status import current_evaluation, early_score_shown_to, score_shown_to, status_of
from sciboard.submissions.time_left import in_words, seconds_left_of
from sciboard.teams.rules import team_of
from sciboard.web.forms import check_not_stale, errors_shown_on, shown_version
from sciboard.web.notices import outcome_shown
from sciboard.web.requests import next_url


@never_cache
@login_required
def submission_page(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = find_submission(request.user, pk)
    context = _progress(request, submission)
    if request.headers.get("HX-Request"):
        return render(request, "submissions/status.html", context)
    questions = questions_of(submission.phase.competition)
    context["facts"] = labelled_facts(questions, submission.facts)
    team = team_of(request.user, submission.phase.competition)
    if team and team == submission.team:
        written = {name: getattr(submission, name) for name in DetailsForm.base_fields}
        written |= {question.field: submission.facts.get(question.key, "") for question in questions}
        form = DetailsForm(request.POST or None, initial=written, questions=questions)
        if form.is_valid():
            with errors_shown_on(form):
                check_not_stale(request, form)
                runs.describe(submission=submission, facts=form.facts(), **form.details())
                messages.success(request, "The details are saved.")
                return redirect(submission)
        context |= {
            "is_under_team": True,
            "form": form,
            "shown": shown_version(request, form),
            "settled": runs.why_settled(team, submission.phase),
            "can_be_primary": not runs.why_not_primary(submission),
        }
    return render(request, "submissions/submission.html", context)


def _progress(request: SignedInRequest, submission: Submission) -> dict[str, object]:
    evaluation, status = current_evaluation(submission), status_of(submission)
    score = score_shown_to(request.user, submission)
    if score:
        # The rank must come from a board that has this score, which may be newer than the revision read.
        submission.phase.competition.refresh_from_db(fields=["revision"])
    benchmark = submission.phase.benchmark
    metrics = [benchmark.metric_named(metric.name) for metric in benchmark.metrics]
    seconds_left = seconds_left_of([submission]).get(submission.pk)
    return {
        "competition": submission.phase.competition,
        "phase": submission.phase,
        "submission": submission,
        "evaluation": evaluation,
        "status": status,
        "is_unfinished": status in Job.UNFINISHED,
        "wait": wait_of(evaluation.job) if evaluation and status == Job.State.QUEUED else None,
        "time_left": in_words(seconds_left),
        # In a rush, every request takes a little from the scoring that it asks about.
        "poll_seconds": 5 if submission.had_early_metrics and (seconds_left or 0) > 60 else 1,
        "early": early_score_shown_to(request.user, submission),
        "score": score,
        "figures": [(metric, score.metrics.get(metric.name)) for metric in metrics] if score else [],
    }


@require_POST
@login_required
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = find_submission(request.user, pk)
    with outcome_shown(request, f"“{submission}” is withdrawn."):
        runs.withdraw(submission=submission, actor=request.user)
    return redirect(submission)


@require_POST
@login_required
def pick_primary(request: SignedInRequest, pk: int) -> HttpResponse:
    submission = find_submission(request.user, pk)
    with outcome_shown(request, f"“{submission}” is your primary run."):
        runs.pick_primary(submission=submission, actor=request.user)
    return redirect(next_url(request) or submission)


@never_cache
@login_required
def submission_file(request: SignedInRequest, pk: int) -> FileResponse:
    submission = find_submission(request.user, pk)
    return FileResponse(
        open_stored(submission.file, submission.sha256),
        as_attachment=True,
        filename=submission.file_name,
        content_type="application/octet-stream",
    )
