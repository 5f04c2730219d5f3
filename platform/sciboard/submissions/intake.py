"""From an uploaded file to a queued submission. Pages, the API and the command line all come through here."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple

from django.db import Error as DatabaseError
from django.db import transaction
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.models import Phase
from sciboard.config.storage import new_files
from sciboard.errors import NotAllowed
from sciboard.submissions.checking import Sender, check_file
from sciboard.submissions.fact_questions import questions_of
from sciboard.submissions.facts import Facts, check_required, updated_facts
from sciboard.submissions.field_choice import NO_CHOICE, FieldChoice
from sciboard.submissions.models import Arrival, Submission
from sciboard.submissions.quota import check_deadline, check_has_access, quota_of
from sciboard.submissions.runs import add_details
from sciboard.submissions.scheduling import schedule
from sciboard.submissions.status import status_of
from sciboard.submissions.stored import answers_digest, fields_read, save_predictions
from sciboard.submissions.time_left import text_size
from sciboard.submissions.uploaders import mark_uploader
from sciboard.teams.models import Team
from sciboard.text import single_line
from scoring import Refusal


@dataclass(frozen=True, kw_only=True)
class Upload:
    content: BinaryIO
    file_name: str
    by: User | None = None
    fields: FieldChoice = NO_CHOICE
    #: Set on a file that came over the web, which is checked under limits.
    sender: Sender | None = None
    received_at: datetime = field(default_factory=timezone.now)

    @cached_property
    def sha256(self) -> str:
        self.content.seek(0)
        digest = hashlib.sha256()
        while chunk := self.content.read(1 << 20):
            digest.update(chunk)
        return digest.hexdigest()


class Receipt(NamedTuple):
    submission: Submission
    #: Whether the file was the team's latest run already.
    is_repeat: bool = False
    #: Whether a repeat changed that run's name, description, link or facts.
    has_new_details: bool = False


def submit(
    *, phase: Phase, team: Team, upload: Upload, facts: Facts | None = None, **details: str
) -> Submission:
    """`receive`, for a caller that has nobody to tell of a repeat."""
    return receive(phase=phase, team=team, upload=upload, facts=facts or {}, **details).submission


def receive(*, phase: Phase, team: Team, upload: Upload, facts: Facts, **details: str) -> Receipt:
    """Queue a team's file, or raise `Declined` or `Refusal` and leave nothing behind.

    `details` are the run's name, description and link. A repeat of the latest upload, read from the same
    fields, returns that run with the details and facts that are given. It needs no quota and may be late.
    """
    check_has_access(team, phase, upload.received_at)
    if (twin := _latest_if_same_file(phase, team, upload)) and _reads_same_fields(twin, phase, upload):
        return _repeat_of(twin, facts, details)
    check_deadline(team, phase, upload.received_at)
    _charge_for(phase, team, upload)
    questions = questions_of(phase.competition)
    answers = updated_facts(questions, {}, facts)
    check_required(questions, answers)

    with drafted(phase=phase, team=team, upload=upload, facts=answers, **details) as submission:
        # Asked again, now that the team's other uploads are waiting.
        twin = _latest_if_same_file(phase, team, upload)
        if twin and fields_read(twin) == fields_read(submission):
            return _repeat_of(twin, facts, details)
        accept(submission, charge=_charge_for(phase, team, upload))
        if upload.by:
            mark_uploader(upload.by, [submission])
        return Receipt(submission)


@contextmanager
def drafted(*, phase: Phase, team: Team | None, upload: Upload, **details: Any) -> Iterator[Submission]:
    """An unsaved submission for a checked file, in a transaction that holds the team's lock.

    Its files are stored before the lock is taken, and deleted again unless the block accepts it.
    """
    with _announced(phase), new_files() as files:
        predictions = check_file(
            phase, upload.content, upload.sender, upload.fields, is_reference=team is None
        )
        submission = Submission(
            phase=phase,
            team=team,
            uploaded_by=upload.by,
            received_at=upload.received_at,
            file=files.save("uploads", upload.content),
            file_name=single_line(upload.file_name)[-255:] or "predictions",
            sha256=upload.sha256,
            size=upload.content.seek(0, 2),
            predictions_file=save_predictions(predictions, files),
            answers_sha256=answers_digest(predictions),
            id_field=predictions.id_field,
            answer_field=predictions.answer_field,
            text_size=text_size(predictions),
            warnings=list(predictions.warnings),
            **details,
        )
        with transaction.atomic():
            if team and not Team.objects.select_for_update(no_key=True).filter(pk=team.pk).first():
                raise NotAllowed("The team was dissolved while the file was being checked.")
            yield submission
        if submission.pk is None:
            files.discard()


def accept(submission: Submission, *, charge: Submission.Charge) -> Submission:
    """Save a drafted submission and put it in line."""
    submission.charge = charge
    submission.number = Submission.objects.filter(phase=submission.phase, team=submission.team).count() + 1
    submission.save()
    schedule(submission)
    return submission


@contextmanager
def _announced(phase: Phase) -> Iterator[None]:
    arrival = Arrival.objects.create(phase=phase)
    try:
        yield
    finally:
        # It expires by itself, and must not turn an accepted upload into an error.
        with suppress(DatabaseError):
            arrival.delete()


def _repeat_of(earlier: Submission, facts: Facts, details: dict[str, str]) -> Receipt:
    has_new_details = add_details(submission=earlier, facts=facts, **details)
    return Receipt(earlier, is_repeat=True, has_new_details=has_new_details)


def _charge_for(phase: Phase, team: Team, upload: Upload) -> Submission.Charge:
    return quota_of(team, phase, upload.received_at, upload.by).next_charge()


def _latest_if_same_file(phase: Phase, team: Team, upload: Upload) -> Submission | None:
    standing = team.submissions.filter(phase=phase, withdrawn_at=None).order_by("-number")
    latest = next((submission for submission in standing if status_of(submission) != "failed"), None)
    return latest if latest and latest.sha256 == upload.sha256 else None


def _reads_same_fields(earlier: Submission, phase: Phase, upload: Upload) -> bool:
    try:
        read = check_file(phase, upload.content, upload.sender, upload.fields)
    except Refusal:
        # A retry gets its run back even if the split has changed since.
        if upload.fields in (NO_CHOICE, fields_read(earlier)):
            return True
        raise
    return fields_read(earlier) == (read.id_field, read.answer_field)
