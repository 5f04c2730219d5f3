from dataclasses import asdict
from functools import partial

from django.utils import timezone
from ninja import File, Form, Query, Router, Status, UploadedFile
from ninja.errors import HttpError

from sciboard.accounts.api_auth import signed_in
from sciboard.accounts.requests import SignedInRequest
from sciboard.api.errors import errors
from sciboard.api.paging import Paging
from sciboard.api.submission_schemas import (
    CheckOut,
    QuotaOut,
    SubmissionOut,
    SubmissionsOut,
    UploadOut,
    describe_submission,
    describe_submissions,
)
from sciboard.competitions.gold import current_gold
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Phase
from sciboard.competitions.rules import inputs_are_out
from sciboard.errors import Declined, NotAllowed
from sciboard.submissions import runs
from sciboard.submissions.checking import check_file
from sciboard.submissions.facts import facts_in
from sciboard.submissions.field_choice import FieldChoice
from sciboard.submissions.intake import receive
from sciboard.submissions.lookup import find_submission, upload_of
from sciboard.submissions.quota import deadline_of, quota_of
from sciboard.submissions.status import with_status_and_metrics
from sciboard.teams.models import Team
from sciboard.teams.rules import team_of

router = Router(auth=signed_in, tags=["Submissions"])

_PHASE = "/competitions/{slug}/phases/{phase}"
_SUBMISSION = "/submissions/{int:submission_id}"


@router.post(
    f"{_PHASE}/submissions",
    response={202: UploadOut, **errors(400, 401, 403, 404, 413, 422, 429, 503, 507)},
)
def create_submission(
    request: SignedInRequest,
    slug: str,
    phase: str,
    file: File[UploadedFile],
    name: Form[str] = "",
    description: Form[str] = "",
    link: Form[str] = "",
    id_field: Form[str] = "",
    prediction_field: Form[str] = "",
) -> Status[dict[str, object]]:
    """Check a prediction file and queue it.

    Repeating the team's latest upload returns that submission, also after the deadline, and saves a `name`,
    `description`, `link` or fact that comes with it.

    Fields named `fact.KEY` answer the competition's `fact_sheet`. A refused one costs no quota.

    `id_field` and `prediction_field` choose the fields to read. With other fields, a file is a new run.
    """
    found, team = _phase_and_team(request, slug, phase)
    details = _clean_details(name, description, link)
    upload = upload_of(request, file, FieldChoice(id_field, prediction_field))
    receipt = receive(phase=found, team=team, upload=upload, facts=facts_in(request.POST), **details)
    return Status(202, get_submission(request, receipt.submission.pk) | {"is_repeat": receipt.is_repeat})


@router.get(f"{_PHASE}/submissions", response={200: SubmissionsOut, **errors(401, 403, 404, 422, 429)})
def list_submissions(
    request: SignedInRequest, slug: str, phase: str, paging: Query[Paging]
) -> dict[str, object]:
    """Those of the caller's team, newest first."""
    found, team = _phase_and_team(request, slug, phase)
    own = with_status_and_metrics(found.submissions.filter(team=team).order_by("-number"))
    return paging.described_together(own, partial(describe_submissions, request))


@router.post(f"{_PHASE}/check", response={200: CheckOut, **errors(400, 401, 403, 404, 413, 422, 429)})
def check_submission(
    request: SignedInRequest,
    slug: str,
    phase: str,
    file: File[UploadedFile],
    id_field: Form[str] = "",
    prediction_field: Form[str] = "",
) -> dict[str, object]:
    """Read a file as an upload is read. It costs no quota, and nothing is stored or scored."""
    found, _ = _phase_and_team(request, slug, phase)
    if found.is_archived or not inputs_are_out(request.user, found.split):
        raise NotAllowed("This phase has released no items to check a file against.")
    upload = upload_of(request, file, FieldChoice(id_field, prediction_field))
    predictions = check_file(found, upload.content, upload.sender, upload.fields)
    return {
        "items": len(current_gold(found.split).items),
        "predicted": len(predictions.answers),
        "id_field": predictions.id_field,
        "prediction_field": predictions.answer_field,
        "warnings": predictions.warnings,
    }


@router.get(f"{_PHASE}/quota", response={200: QuotaOut, **errors(401, 403, 404, 429)})
def get_quota(request: SignedInRequest, slug: str, phase: str) -> dict[str, object]:
    """What the caller's team has left, less what the caller has uploaded for other teams."""
    found, team = _phase_and_team(request, slug, phase)
    quota = quota_of(team, found, timezone.now(), request.user)
    return {**asdict(quota), "remaining": quota.remaining, "closes_at": deadline_of(team, found)}


@router.get(_SUBMISSION, response={200: SubmissionOut, **errors(401, 404, 429)})
def get_submission(request: SignedInRequest, submission_id: int) -> dict[str, object]:
    """`metrics` is null until the submission is scored, and for as long as the phase hides scores."""
    return describe_submission(request, find_submission(request.user, submission_id))


@router.post(f"{_SUBMISSION}/details", response={200: SubmissionOut, **errors(400, 401, 403, 404, 422, 429)})
def add_submission_details(
    request: SignedInRequest,
    submission_id: int,
    name: Form[str] = "",
    description: Form[str] = "",
    link: Form[str] = "",
) -> dict[str, object]:
    """Save the details and the fields `fact.KEY` that are given, and keep the others. It has no deadline."""
    submission = find_submission(request.user, submission_id)
    team = team_of(request.user, submission.phase.competition)
    if team is None or team != submission.team:
        raise NotAllowed("Only its own team can describe a run.")
    details = _clean_details(name, description, link)
    runs.add_details(submission=submission, facts=facts_in(request.POST), **details)
    return get_submission(request, submission_id)


@router.post(f"{_SUBMISSION}/withdraw", response={200: SubmissionOut, **errors(401, 403, 404, 429)})
def withdraw_submission(request: SignedInRequest, submission_id: int) -> dict[str, object]:
    """Take a run off the board for good. One with a score or early metrics does not give its quota back."""
    runs.withdraw(submission=find_submission(request.user, submission_id), actor=request.user)
    return get_submission(request, submission_id)


@router.post(f"{_SUBMISSION}/primary", response={200: SubmissionOut, **errors(401, 403, 404, 409, 429)})
def pick_primary(request: SignedInRequest, submission_id: int) -> dict[str, object]:
    """Make this the run that counts, in a phase where teams pick."""
    runs.pick_primary(submission=find_submission(request.user, submission_id), actor=request.user)
    return get_submission(request, submission_id)


def _clean_details(name: str, description: str, link: str) -> dict[str, str]:
    try:
        return runs.clean_details(name, description, link)
    except Declined as reason:
        raise HttpError(422, str(reason)) from None


def _phase_and_team(request: SignedInRequest, slug: str, phase_slug: str) -> tuple[Phase, Team]:
    phase = find_phase(request.user, slug, phase_slug)
    team = team_of(request.user, phase.competition)
    if team is None:
        raise NotAllowed("This token's owner is in no team of this competition.")
    return phase, team
