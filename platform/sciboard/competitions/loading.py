"""The jobs that load an uploaded split or its images."""

from collections.abc import Mapping
from typing import IO

from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.creation import add_split, check_split_name, read_split
from sciboard.competitions.images import add_images
from sciboard.competitions.models import Competition, Split, Track
from sciboard.competitions.rules import competition_scope, is_organizer
from sciboard.config.storage import new_files, open_stored
from sciboard.errors import Declined, NotAllowed
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import enqueue, store_input
from scoring import Benchmark, Gold, Refusal

#: Reading and storing gold report no progress, and take minutes at the limits on a file.
SILENT_SECONDS = 900


def queue_split(
    *,
    track: Track,
    name: str,
    gold: IO[bytes] | None,
    images: IO[bytes] | None,
    rename: Mapping[str, str],
    gold_is_public: bool,
    actor: User,
) -> Job:
    check_split_name(track, name)
    with new_files() as files:
        job = load_split.job(
            f"Loading the split {name}",
            competition_scope(track.competition_id),
            track_id=track.pk,
            name=name,
            gold_file=store_input(files, gold) if gold else None,
            images_file=store_input(files, images) if images else None,
            rename=dict(rename),
            gold_is_public=gold_is_public,
        )
        return enqueue(job, owner=actor, inputs=files)


def queue_images(*, split: Split, images: IO[bytes], actor: User) -> Job:
    with new_files() as files:
        title, scope = f"Loading images for {split}", competition_scope(split.track.competition_id)
        job = load_images.job(title, scope, split_id=split.pk, images_file=store_input(files, images))
        return enqueue(job, owner=actor, inputs=files)


@job_kind("load_split")
def load_split(
    attempt: Attempt,
    *,
    track_id: int,
    name: str,
    gold_file: str | None,
    images_file: str | None,
    rename: dict[str, str],
    gold_is_public: bool,
) -> Outcome:
    if not (track := Track.objects.filter(pk=track_id).first()):
        raise Declined("The track has been removed.")
    actor = acting_organizer(attempt, track.competition)

    def note(split: Split) -> None:
        message = "The gold is stored, but not the images."
        attempt.checkpoint({"made": split.pk, "message": message, "url": _page_of(split)})

    split = track.splits.filter(pk=attempt.job.result.get("made")).first() or add_split(
        track=track,
        name=name,
        gold=read_uploaded_gold(attempt, track.benchmark, gold_file, rename) if gold_file else None,
        gold_is_public=gold_is_public,
        actor=actor,
        before_commit=note,
    )
    try:
        warnings = _add_images(attempt, split, images_file, actor) if images_file else []
    except Refusal as refusal:
        warnings = [f"The gold is stored, but not the images. {refusal}"]
    message = "The split is stored. Check that it was read as you meant it."
    return {"message": message, "warnings": warnings, "url": _page_of(split)}


@job_kind("load_images")
def load_images(attempt: Attempt, *, split_id: int, images_file: str) -> Outcome:
    split = split_of_job(split_id)
    warnings = _add_images(attempt, split, images_file, acting_organizer(attempt, split.track.competition))
    return {"message": "The zip was read.", "warnings": warnings, "url": _page_of(split)}


def split_of_job(pk: int) -> Split:
    if split := Split.objects.filter(pk=pk).first():
        return split
    raise Declined("The split has been removed.")


def acting_organizer(attempt: Attempt, competition: Competition) -> User:
    """Asked again, as a job can wait in line."""
    owner = attempt.job.owner
    if owner is None or not is_organizer(owner, competition):
        raise NotAllowed("Whoever began this is no longer an organizer. Retry it to run it in your name.")
    return owner


def read_uploaded_gold(attempt: Attempt, benchmark: Benchmark, file: str, rename: dict[str, str]) -> Gold:
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Reading the gold")
    with open_stored(file) as content:
        gold = read_split(benchmark, content, rename)
    attempt.progress(f"Storing {len(gold.items):,} items")
    return gold


def _add_images(attempt: Attempt, split: Split, file: str, actor: User) -> list[str]:
    """Returns warnings."""
    before = split.images.count()
    attempt.progress("Opening the zip")
    with open_stored(file) as archive:
        warnings = add_images(split=split, source=archive, progress=attempt.progress)
    if (after := split.images.count()) == before:
        return [*warnings, "The zip holds no usable image that this split still lacks."]
    changes = {"images": (before, after)}
    record_change(split.track.competition, actor=actor, action=f"Added images to {split}", changes=changes)
    return warnings


def _page_of(split: Split) -> str:
    return reverse("organize_split", args=[split.track.competition.slug, split.pk])
