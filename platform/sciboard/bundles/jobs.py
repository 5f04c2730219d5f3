"""Importing and exporting a bundle from the panel."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import IO, Any

from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.accounts.rules import can_create_competitions
from sciboard.bundles.codabench import Scoring
from sciboard.bundles.exporting import bundle_members
from sciboard.bundles.importing import discard_draft, import_bundle
from sciboard.competitions.loading import SILENT_SECONDS
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import competition_scope
from sciboard.config.storage import new_files, open_stored
from sciboard.errors import NotAllowed
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.downloads import as_download, download_kind
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import enqueue, store_input
from sciboard.verdicts.models import PooledVerdict
from sciboard.verdicts.pool import state_of
from sciboard.web.downloads import zip_chunks
from scoring.benchmark import Progress


def queue_import(*, bundle: IO[bytes], slug: str, scoring: Scoring | None, actor: User) -> Job:
    with new_files() as files:
        job = import_uploaded_bundle.job(
            "Importing a bundle",
            "",
            file=store_input(files, bundle),
            slug=slug,
            scoring=asdict(scoring) if scoring else None,
        )
        return enqueue(job, owner=actor, inputs=files)


def _discard_leftover(job: Job) -> None:
    """The draft of an attempt that was killed, unless somebody has put it to use."""
    drafts = Competition.objects.filter(visibility=Competition.Visibility.DRAFT, teams=None)
    if draft := drafts.filter(pk=job.result.get("made")).first():
        discard_draft(draft)


@job_kind("import_bundle", on_failure=_discard_leftover)
def import_uploaded_bundle(
    attempt: Attempt, *, file: str, slug: str, scoring: dict[str, Any] | None
) -> Outcome:
    actor = attempt.job.owner
    if actor is None or not can_create_competitions(actor):
        raise NotAllowed("Your account may no longer create competitions.")
    _discard_leftover(attempt.job)
    attempt.allow_silence(SILENT_SECONDS)
    with open_stored(file) as source:
        imported = import_bundle(
            source=source,
            actor=actor,
            slug=slug,
            as_draft=True,
            scoring=Scoring(**scoring) if scoring else None,
            progress=attempt.progress,
            on_draft=lambda draft: attempt.checkpoint({"made": draft.pk}),
        )
    return {
        "message": "Imported as a draft. Look it over, then publish it.",
        "warnings": imported.notes,
        "url": reverse("organize", args=[imported.competition.slug]),
    }


def bundle_download(competition: Competition) -> Job:
    name, scope = f"{competition.slug}-bundle.zip", competition_scope(competition.pk)
    # A new verdict changes no board, and so not the competition's revision.
    pools = state_of(PooledVerdict.objects.filter(split__track__competition=competition))
    revision = f"{competition.revision} {pools}"
    job = export_bundle.job(name, scope, competition_id=competition.pk, revision=revision)
    return as_download(job, subject=str(competition.pk))


@download_kind("export_bundle")
def export_bundle(progress: Progress, *, competition_id: int, revision: str) -> Iterator[bytes]:
    return zip_chunks(bundle_members(Competition.objects.get(pk=competition_id), progress))
