"""Deleting what was scored for a correction that is dropped, in batches that hold up no upload."""

import time
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q

from sciboard.competitions.models import GoldVersion
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, Priority
from sciboard.jobs.queueing import delete_jobs, enqueue
from sciboard.submissions.models import Correction, Evaluation
from sciboard.submissions.scheduling import BATCH, PAUSE_BETWEEN_BATCHES, locked


def drop_version(version: GoldVersion) -> None:
    """One that was never published leaves no trace, not even a gap in the numbers."""
    if not Correction.objects.filter(replaced=version).exists():
        GoldVersion.objects.filter(pk=version.pk).update(is_discarded=True)
    if _delete_batch(version.pk):
        # So that the next correction need not wait for these.
        Evaluation.objects.filter(gold=version).jobs().unfinished().update(priority=Priority.IDLE)
        enqueue(delete_in_batches.job(f"Deleting the scores on {version}", "", version_id=version.pk))


@job_kind("delete_in_batches")
def delete_in_batches(attempt: Attempt, *, version_id: int) -> Outcome:
    while _delete_batch(version_id):
        attempt.progress("Deleting")
        time.sleep(PAUSE_BETWEEN_BATCHES)
    return {}


@transaction.atomic
def _delete_batch(version_id: int) -> bool:
    """Whether more is left."""
    if (version := GoldVersion._base_manager.filter(pk=version_id).first()) is None:
        return False
    split = locked(version.split)
    if version.pk in {split.gold_id, split.pending_gold_id}:
        return False
    evaluations = Evaluation.objects.filter(gold=version).order_by("-pk")
    jobs = list(
        (evaluations if version.is_discarded else evaluations.unfinished()).values_list("job", flat=True)[
            :BATCH
        ]
    )
    delete_jobs(Job.objects.filter(pk__in=jobs))
    if len(jobs) < BATCH and version.is_discarded:
        # Only then, as the version that takes its place may share them.
        transaction.on_commit(partial(_delete_unused, version.items_file, version.verdicts_file), robust=True)
        version.delete()
    return len(jobs) == BATCH


def _delete_unused(*files: str) -> None:
    for name in filter(None, files):
        if not GoldVersion._base_manager.filter(Q(items_file=name) | Q(verdicts_file=name)).exists():
            default_storage.delete(name)
