"""The sweeper's part in scoring, whose job is in `evaluating`, and the job that loads corrected gold."""

import logging
from typing import IO

from django.urls import reverse
from django.utils import timezone

from sciboard.accounts.models import User
from sciboard.competitions.loading import acting_organizer, read_uploaded_gold, split_of_job
from sciboard.competitions.models import Split
from sciboard.competitions.rules import competition_scope
from sciboard.config.storage import new_files
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind, upkeep
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import delete_jobs, enqueue, store_input
from sciboard.submissions.closing import LONGEST_CHECK
from sciboard.submissions.corrections import propose_gold
from sciboard.submissions.evaluating import score_run
from sciboard.submissions.models import Arrival
from sciboard.submissions.scheduling import needs_reconciling, reconcile
from scoring import Refusal

logger = logging.getLogger(__name__)


@upkeep
def queue_lacking_evaluations() -> None:
    for split in Split.objects.filter(gold__isnull=False).select_related("track"):
        try:
            if needs_reconciling(split):
                reconcile(split)
        except Refusal as refusal:
            logger.error("The split %s has lost its grader: %s", split, refusal)


@upkeep
def delete_leftovers() -> None:
    Arrival.objects.filter(at__lt=timezone.now() - LONGEST_CHECK).delete()
    if (orphans := Job.objects.filter(kind=score_run.name, evaluation=None)).exists():
        delete_jobs(orphans)


def queue_correction(
    *, split: Split, gold: IO[bytes], rename: dict[str, str], note: str, actor: User, seen: str | None = None
) -> Job:
    with new_files() as files:
        title, scope = f"Loading corrected gold for {split}", competition_scope(split.track.competition_id)
        file = store_input(files, gold)
        job = load_correction.job(
            title, scope, split_id=split.pk, gold_file=file, rename=rename, note=note, seen=seen
        )
        return enqueue(job, owner=actor, inputs=files)


@job_kind("load_correction")
def load_correction(
    attempt: Attempt,
    *,
    split_id: int,
    gold_file: str,
    rename: dict[str, str],
    note: str,
    seen: str | None = None,
) -> Outcome:
    split = split_of_job(split_id)
    actor = acting_organizer(attempt, split.track.competition)
    gold = read_uploaded_gold(attempt, split.benchmark, gold_file, rename)
    url = reverse("organize_gold", args=[split.track.competition.slug, split.pk])
    outcome: Outcome = {"message": "The corrected gold was read.", "url": url}
    attempt.allow_silence(len(gold.items) / 1000)
    propose_gold(
        split=split,
        gold=gold,
        note=note,
        actor=actor,
        seen=seen,
        before_commit=lambda: attempt.finish(outcome),
    )
    return outcome
