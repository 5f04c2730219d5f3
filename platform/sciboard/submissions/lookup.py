"""From a request to the submission, team and file that it means."""

from typing import Any, BinaryIO, cast

from django.core.files.uploadedfile import UploadedFile
from django.http import Http404
from django.shortcuts import get_object_or_404

from sciboard.accounts.models import Viewer
from sciboard.accounts.requests import SignedInRequest
from sciboard.submissions.checking import Sender
from sciboard.submissions.field_choice import NO_CHOICE, FieldChoice
from sciboard.submissions.intake import Upload
from sciboard.submissions.models import Submission
from sciboard.submissions.rules import can_view_submission
from sciboard.web.uploads import WAIT_FOR_TURN, arrival_time


def find_submission(viewer: Viewer, pk: int) -> Submission:
    related = Submission.objects.select_related("team", "phase__competition", "phase__split__track")
    # Prefetched, so that its status and its score are read from the same moment.
    submission = get_object_or_404(related.prefetch_related("evaluations"), pk=pk)
    if not can_view_submission(viewer, submission):
        raise Http404
    return submission


def upload_of(request: SignedInRequest, file: "UploadedFile[Any]", fields: FieldChoice = NO_CHOICE) -> Upload:
    return Upload(
        content=cast(BinaryIO, file.file),
        file_name=file.name or "",
        by=request.user,
        fields=fields,
        sender=Sender(request.user.pk, request.META.get(WAIT_FOR_TURN, 0)),
        received_at=arrival_time(request),
    )
