from typing import Literal

from ninja import File, Router, Schema, Status, UploadedFile

from sciboard import policy
from sciboard.accounts.models import User
from sciboard.competitions.lookup import find_phase
from sciboard.errors import NotAllowed
from sciboard.submissions.intake import submit
from sciboard.submissions.lookup import find_submission, upload_of
from sciboard.submissions.models import Submission
from sciboard.submissions.status import current_evaluation, score_shown_to, status_of
from sciboard.web.api_auth import signed_in
from sciboard.web.api_errors import errors
from sciboard.web.requests import SignedInRequest

router = Router(auth=signed_in, tags=["Submissions"])


class SubmissionOut(Schema):
    id: int
    status: Literal["queued", "running", "scored", "failed", "withdrawn"]
    metrics: dict[str, float | None] | None
    warnings: list[str]
    error: str | None


@router.post(
    "/competitions/{slug}/phases/{phase}/submissions",
    response={202: SubmissionOut, **errors(401, 403, 404, 413, 422, 429)},
)
def create_submission(
    request: SignedInRequest, slug: str, phase: str, file: File[UploadedFile]
) -> Status[dict[str, object]]:
    """Check a prediction file and queue it. Repeating the team's latest upload returns that submission."""
    found = find_phase(request.user, slug, phase)
    team = policy.team_of(request.user, found.competition)
    if team is None:
        raise NotAllowed("This token's owner is in no team of this competition.")
    submission = submit(phase=found, team=team, upload=upload_of(request, file))
    return Status(202, _describe(request.user, find_submission(request.user, submission.pk)))


@router.get("/submissions/{int:submission_id}", response={200: SubmissionOut, **errors(401, 404)})
def get_submission(request: SignedInRequest, submission_id: int) -> dict[str, object]:
    """`metrics` is null until the submission is scored, and for as long as the phase hides scores."""
    return _describe(request.user, find_submission(request.user, submission_id))


def _describe(viewer: User, submission: Submission) -> dict[str, object]:
    evaluation, status = current_evaluation(submission), status_of(submission)
    score = score_shown_to(viewer, submission) if status == "scored" else None
    return {
        "id": submission.pk,
        "status": status,
        "metrics": score.metrics if score else None,
        "warnings": submission.warnings + (evaluation.warnings if evaluation else []),
        "error": evaluation.error if evaluation and status == "failed" else None,
    }
