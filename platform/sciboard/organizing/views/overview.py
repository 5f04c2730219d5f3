"""An organizer's competitions, the dashboard and the audit log."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.accounts.rules import can_create_competitions
from sciboard.bundles.jobs import import_uploaded_bundle
from sciboard.competitions.models import Competition, Split
from sciboard.competitions.rules import organized_by
from sciboard.jobs.models import Job
from sciboard.organizing import activity, moderation
from sciboard.organizing.views.base import button, paged, show
from sciboard.submissions.models import Evaluation
from sciboard.teams.models import Team

_FAILURES_SHOWN = 50


def home(request: SignedInRequest) -> HttpResponse:
    competitions = organized_by(request.user).annotate(team_count=Count("teams")).order_by("-pk")
    imports = (
        Job.objects.filter(owner=request.user, kind=import_uploaded_bundle.name)
        .exclude(state=Job.State.DONE)
        .order_by("-pk")
    )
    may_create = can_create_competitions(request.user)
    return show(request, None, "home", competitions=competitions, may_create=may_create, imports=imports)


def dashboard(request: SignedInRequest, competition: Competition) -> HttpResponse:
    bars = activity.daily_submissions(competition)
    failures = activity.failures(competition)
    return show(
        request,
        competition,
        "dashboard",
        first_split=Split.objects.filter(track__competition=competition).first(),
        team_counts={
            status: competition.teams.filter(status=status).count() for status in Team.Status.values
        },
        submission_count=activity.team_submissions(competition).count(),
        bars=bars,
        peak=max((bar.count for bar in bars), default=0),
        lanes=activity.lane_states(competition),
        jobs=activity.recent_jobs(competition),
        failures=failures[:_FAILURES_SHOWN],
        failure_count=failures.count(),
    )


@button("organize")
def retry(request: SignedInRequest, competition: Competition, pk: int) -> str:
    evaluation = get_object_or_404(Evaluation, pk=pk, submission__phase__competition=competition)
    moderation.retry_evaluation(evaluation=evaluation, actor=request.user)
    return "The run is back in the queue."


@button("organize")
def retry_all(request: SignedInRequest, competition: Competition) -> str:
    failures = list(activity.failures(competition))
    retried = moderation.retry_within_quota(evaluations=failures, actor=request.user)
    done = f"Runs back in the queue: {retried}."
    if retried == len(failures):
        return done
    return (
        f"{done} Left out: {len(failures) - retried}, whose teams were refunded and have uploaded again. "
        "To give a team such a run on top of its quota, retry it singly."
    )


def audit_log(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return show(
        request, competition, "log", page=paged(request, competition.audit_log.select_related("actor"))
    )
