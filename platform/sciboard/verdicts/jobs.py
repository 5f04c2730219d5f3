"""The jobs that import a pool, export it, and propose it for the boards."""

import time
from collections.abc import Iterator
from typing import IO

from django.db import transaction
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.gold import current_gold, current_version
from sciboard.competitions.loading import SILENT_SECONDS, acting_organizer, split_of_job
from sciboard.competitions.models import Split
from sciboard.competitions.rules import competition_scope
from sciboard.config.storage import new_files, open_stored
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.downloads import as_download, download_kind
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import enqueue, store_input
from sciboard.submissions.corrections import propose_verdicts
from sciboard.submissions.scheduling import PAUSE_BETWEEN_BATCHES
from sciboard.verdicts.importing import read_for_pool
from sciboard.verdicts.pool import add_verdicts, pool_of, state_of, valid_pool_of
from scoring.benchmark import Progress
from scoring.reading.verdicts import as_file

#: Verdicts that are stored in one transaction, for which uploads wait on SQLite.
_BATCH = 5000


def queue_import(*, split: Split, file: IO[bytes], actor: User) -> Job:
    with new_files() as files:
        title = f"Importing verdicts on {split}"
        job = import_verdicts.job(title, _scope(split), split_id=split.pk, file=store_input(files, file))
        return enqueue(job, owner=actor, inputs=files)


@job_kind("import_verdicts")
def import_verdicts(attempt: Attempt, *, split_id: int, file: str) -> Outcome:
    """Nothing is stored until the whole file is read. Storing a verdict twice changes nothing."""
    split = split_of_job(split_id)
    actor = acting_organizer(attempt, split.track.competition)
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Reading the verdicts")
    with open_stored(file) as content:
        read = read_for_pool(split.benchmark, content, current_gold(split))
    if not (count := len(read.verdicts)):
        raise Declined(" ".join(["The file has no verdict that can be used.", *read.warnings]))
    for start in range(0, count, _BATCH):
        time.sleep(PAUSE_BETWEEN_BATCHES if start else 0)
        attempt.progress("Storing the verdicts", start, count)
        add_verdicts(split, read.verdicts[start : start + _BATCH])
    done = f"Imported {count:,} verdict{'s' * (count != 1)}"
    with transaction.atomic():
        url = _page(split, "organize_verdicts")
        outcome = attempt.finish({"message": f"{done}.", "warnings": list(read.warnings), "url": url})
        record_change(split.track.competition, actor=actor, action=f"{done} into the pool of {split}")
    return outcome


def queue_proposal(*, split: Split, actor: User, seen: str | None = None) -> Job:
    title = f"Fixing a version of the verdicts on {split}"
    return enqueue(propose_pool.job(title, _scope(split), split_id=split.pk, seen=seen), owner=actor)


@job_kind("propose_pool")
def propose_pool(attempt: Attempt, *, split_id: int, seen: str | None) -> Outcome:
    split = split_of_job(split_id)
    actor = acting_organizer(attempt, split.track.competition)
    attempt.allow_silence(SILENT_SECONDS)
    outcome: Outcome = {"message": "The pool was read.", "url": _page(split, "organize_gold")}
    propose_verdicts(
        split=split,
        pool=pool_of(split),
        actor=actor,
        seen=seen,
        before_commit=lambda: attempt.finish(outcome),
    )
    return outcome


def pool_download(split: Split) -> Job:
    state = [current_version(split).items_file, state_of(split.verdicts.all())]
    job = export_verdicts.job(f"{split}-verdicts.jsonl", _scope(split), split_id=split.pk, state=state)
    return as_download(job, subject=str(split.pk))


@download_kind("export_verdicts")
def export_verdicts(progress: Progress, *, split_id: int, state: object) -> Iterator[bytes]:
    progress("Listing the verdicts", 0, 0)
    yield as_file(valid_pool_of(split_of_job(split_id)).verdicts)


def _scope(split: Split) -> str:
    return competition_scope(split.track.competition_id)


def _page(split: Split, route: str) -> str:
    return reverse(route, args=[split.track.competition.slug, split.pk])
