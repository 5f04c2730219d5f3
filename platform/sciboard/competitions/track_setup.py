"""A track that is set up from its gold. Until it is saved, it is an upload and that upload's last check.

Both are jobs, so they go with their competition, or when the sweeper deletes old jobs.
"""

from collections.abc import Mapping
from typing import IO

from django.conf import settings
from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.creation import check_split_name, read_split
from sciboard.competitions.loading import SILENT_SECONDS, load_split
from sciboard.competitions.models import Competition, Track
from sciboard.competitions.rules import competition_scope
from sciboard.config.storage import new_files, open_stored
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, JobQuerySet
from sciboard.jobs.queueing import delete_jobs, enqueue, store_input
from scoring import GradingContext, get_benchmark
from scoring.setup import BENCHMARK
from scoring.setup.preview import preview_gold
from scoring.setup.self_score import score_against_itself


def uploads(competition: Competition | None, user: User) -> JobQuerySet:
    """Those for a new track of the competition, or else the user's own for a new competition."""
    jobs = Job.objects.filter(kind=preview_upload.name, scope=_scope(competition))
    return jobs if competition else jobs.filter(owner=user)


def upload_gold(*, competition: Competition | None, gold: IO[bytes], name: str, actor: User) -> Job:
    with new_files() as files:
        file = store_input(files, gold)
        job = preview_upload.job(f"Reading {name}", _scope(competition), gold_file=file, name=name)
        return enqueue(job, owner=actor, inputs=files)


def last_check(upload: Job) -> Job | None:
    return _checks(upload).first()


@transaction.atomic
def queue_check(*, upload: Job, options: Mapping[str, str], choices: str, actor: User) -> Job:
    """It replaces the last one. `choices` is for the forms to start from again."""
    get_benchmark(BENCHMARK, options)
    _lock(upload)
    delete_jobs(_checks(upload))
    job = check_upload.job(
        f"Scoring {upload.arguments['name']} against itself",
        upload.scope,
        gold_file=upload.arguments["gold_file"],
        options=dict(options),
        choices=choices,
    )
    job.identity = _check_identity(upload)
    return enqueue(job, owner=actor)


@transaction.atomic
def queue_first_split(
    *, upload: Job, check: str, track: Track, name: str, is_public: bool, actor: User
) -> Job:
    """The file passes to the job that loads it. `check` is the key of the check that the actor has seen."""
    _lock(upload)
    last = last_check(upload)
    if not last or str(last.key) != check or last.state != Job.State.DONE:
        raise Declined(
            "Nothing was saved, because the choices were changed elsewhere. Check them again here."
        )
    check_split_name(track, name)
    job = load_split.job(
        f"Loading the split {name}",
        competition_scope(track.competition_id),
        track_id=track.pk,
        name=name,
        gold_file=upload.arguments["gold_file"],
        images_file=None,
        rename={},
        gold_is_public=is_public,
    )
    enqueue(job, owner=actor)
    Job.objects.filter(pk=job.pk).update(input_files=upload.input_files)
    Job.objects.filter(pk__in=[upload.pk, last.pk]).delete()
    return job


def discard(upload: Job) -> None:
    delete_jobs(Job.objects.filter(pk=upload.pk) | _checks(upload))


def discard_all_of(user: User) -> None:
    for upload in Job.objects.filter(kind=preview_upload.name, owner=user):
        discard(upload)


@job_kind("preview_gold", keeps_inputs=True)
def preview_upload(attempt: Attempt, *, gold_file: str, name: str) -> Outcome:
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Reading the gold")
    with open_stored(gold_file) as content:
        return {"message": f"{name} was read.", "findings": preview_gold(content, settings.LIMITS)}


@job_kind("check_gold")
def check_upload(attempt: Attempt, *, gold_file: str, options: dict[str, str], choices: str) -> Outcome:
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Reading the gold")
    benchmark = get_benchmark(BENCHMARK, options)
    with open_stored(gold_file) as content:
        gold = read_split(benchmark, content)
    attempt.progress(f"Scoring {len(gold.items):,} items")
    present = {name for item in gold.items for name in item.fields}
    findings = {
        "scores": score_against_itself(options, gold, GradingContext(progress=attempt.progress)),
        "warnings": gold.warnings,
        "given": [benchmark.id_field, *sorted(present.intersection(benchmark.input_fields))],
        "hidden": [benchmark.answer_field, *sorted(present.difference(benchmark.input_fields))],
    }
    return {"message": "The gold was scored.", "count": len(gold.items), "findings": findings}


def _scope(competition: Competition | None) -> str:
    return competition_scope(competition.pk) if competition else ""


def _check_identity(upload: Job) -> str:
    return f"check_gold:{upload.key}"


def _checks(upload: Job) -> JobQuerySet:
    return Job.objects.filter(identity=_check_identity(upload))


def _lock(upload: Job) -> None:
    if not Job.objects.select_for_update().filter(pk=upload.pk).first():
        raise Declined("This file has just been saved or discarded elsewhere.")
