"""The jobs that gather a study's answers, and apply a validation's edits."""

from datetime import datetime

from django.db import transaction
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.loading import SILENT_SECONDS, acting_organizer
from sciboard.competitions.rules import competition_scope
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import enqueue
from sciboard.studies.answer_gathering import check_can_gather, gather, store
from sciboard.studies.applying import apply_judgments
from sciboard.studies.models import Study


@transaction.atomic
def queue_gathering(*, study: Study, actor: User | None) -> None:
    lock(study.competition)
    check_can_gather(study)
    if not ((job := last_gathering(study)) and job.is_unfinished):
        title, scope = f"Gathering the answers for {study}", competition_scope(study.competition_id)
        enqueue(gather_answers.job(title, scope, study_id=study.pk), owner=actor)


def last_gathering(study: Study) -> Job | None:
    return Job.objects.filter(kind=gather_answers.name, arguments__study_id=study.pk).order_by("pk").last()


@job_kind("gather_answers")
def gather_answers(attempt: Attempt, *, study_id: int) -> Outcome:
    study = _without_answers(study_id)
    actor = acting_organizer(attempt, study.competition)
    check_can_gather(study)
    gathered = gather(study, attempt.progress)
    attempt.progress("Assigning the answers")
    with transaction.atomic():
        lock(study.competition)
        if _without_answers(study_id).split.gold_id != study.split.gold_id:
            raise Declined("The gold was corrected while the answers were being read. Retry.")
        store(study, gathered)
        action = f"Gathered {len(gathered.answers):,} answers for the study {study}"
        record_change(study.competition, actor=actor, action=action)
        return attempt.finish({"message": f"{action}.", "url": study.get_absolute_url()})


def _without_answers(study_id: int) -> Study:
    if study := Study.objects.filter(pk=study_id, gold=None).select_related("split", "phase__split").first():
        return study
    raise Declined("The study has its answers already, or has been removed.")


def queue_applying(*, study: Study, seen: str, as_of: datetime, actor: User) -> Job:
    title, scope = f"Applying the edits of {study}", competition_scope(study.competition_id)
    job = apply_validation.job(title, scope, study_id=study.pk, seen=seen, as_of=as_of.isoformat())
    return enqueue(job, owner=actor)


@job_kind("apply_validation")
def apply_validation(attempt: Attempt, *, study_id: int, seen: str, as_of: str) -> Outcome:
    if not (study := Study.objects.filter(pk=study_id).first()):
        raise Declined("The study has been removed.")
    actor = acting_organizer(attempt, study.competition)
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Making the gold version")
    message, is_pending = apply_judgments(
        study=study, seen=seen, as_of=datetime.fromisoformat(as_of), actor=actor
    )
    route = "organize_gold" if is_pending else "organize_split"
    url = reverse(route, args=[study.competition.slug, study.split_id])
    parts = ", ".join(map(str, study.split.parts.all()))
    stale = f"These edits do not reach {parts}. Remove those, and split {study.split} again."
    return {"message": message, "warnings": [stale] if parts else [], "url": url}
