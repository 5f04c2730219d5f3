"""Loading a figure set, and drafting a split from it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

from django.db import transaction
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.chat.on_site import enqueue_asking, job_asker
from sciboard.competitions.changes import record_change
from sciboard.competitions.creation import check_split_name, create_split
from sciboard.competitions.editing import lock
from sciboard.competitions.endpoints import endpoint_named
from sciboard.competitions.gold import stored_gold
from sciboard.competitions.loading import SILENT_SECONDS, acting_organizer, split_of_job
from sciboard.competitions.models import Image, Split, Track
from sciboard.competitions.rules import competition_scope
from sciboard.config.storage import load_bytes, new_files, open_stored
from sciboard.drafting.figure_sets import check_takes_figures, included_figures, stored_figures
from sciboard.drafting.model_run import check_some_are_drafted, fill_drafts
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, JobQuerySet
from sciboard.jobs.queueing import enqueue, store_input
from scoring import Gold
from scoring.drafting.drafts import Draft
from scoring.drafting.figures import Figure
from scoring.drafting.items import describe_yield, drafted_items, gap_warnings
from scoring.drafting.prompt import QUESTION_KEYS
from scoring.drafting.records import new_id


def queue_figures(*, track: Track, name: str, table: IO[bytes], images: IO[bytes], actor: User) -> Job:
    check_takes_figures(track)
    check_split_name(track, name)
    with new_files() as files:
        job = load_figures.job(
            f"Loading the figure set {name}",
            competition_scope(track.competition_id),
            track_id=track.pk,
            name=name,
            table_file=store_input(files, table),
            images_file=store_input(files, images),
        )
        return enqueue(job, owner=actor, inputs=files)


@job_kind("load_figures")
def load_figures(attempt: Attempt, *, track_id: int, name: str, table_file: str, images_file: str) -> Outcome:
    if not (track := Track.objects.filter(pk=track_id).first()):
        raise Declined("The track has been removed.")
    actor = acting_organizer(attempt, track.competition)
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Reading the table")
    with new_files() as files, open_stored(table_file) as table, open_stored(images_file) as archive:
        figures = stored_figures(table, archive, files, attempt.progress)
        with transaction.atomic():
            split = create_split(track=track, name=name, version=None, actor=actor)
            figures.save(split)
            url = reverse("organize_figures", args=[track.competition.slug, split.pk])
            message = "The figures are stored. Exclude those that should get no questions."
            return attempt.finish({"message": message, "warnings": list(figures.warnings), "url": url})


def drafting_jobs(figure_set: Split) -> JobQuerySet:
    """The latest first."""
    return Job.objects.filter(kind=draft_figures.name, arguments__split_id=figure_set.pk).order_by("-pk")


@transaction.atomic
def queue_drafting(
    *,
    figure_set: Split,
    name: str,
    endpoint: str,
    figure_types: Sequence[str],
    attempts: int,
    limit: int | None,
    allow_failed: bool,
    actor: User,
) -> Job:
    """With a `limit` it is a trial, which makes no split."""
    competition, named = figure_set.track.competition, endpoint_named(endpoint)
    lock(competition)
    if not limit:
        check_split_name(figure_set.track, name)
    if not (count := included_figures(figure_set)[:limit].count()):
        raise Declined("No figure is included.")
    if drafting_jobs(figure_set).unfinished().exists():
        raise Declined("These figures are being drafted already. Wait for that, or cancel it.")
    what = f"a trial on {figure_set}" if limit else f"the split {name} from {figure_set}"
    changes = {"endpoint": (None, named), "figures": (None, count)}
    record_change(competition, actor=actor, action=f"Started drafting {what}", changes=changes)
    job = draft_figures.job(
        f"Drafting {what}",
        competition_scope(competition.pk),
        split_id=figure_set.pk,
        name=name,
        endpoint=endpoint,
        figure_types=list(figure_types),
        attempts=attempts,
        limit=limit,
        allow_failed=allow_failed,
    )
    return enqueue_asking(job, owner=actor)


@job_kind("draft_figures")
def draft_figures(
    attempt: Attempt,
    *,
    split_id: int,
    name: str,
    endpoint: str,
    figure_types: list[str],
    attempts: int,
    limit: int | None,
    allow_failed: bool,
) -> Outcome:
    figure_set, warnings = split_of_job(split_id), list[str]()
    actor = acting_organizer(attempt, figure_set.track.competition)
    if not limit:
        check_split_name(figure_set.track, name)
    rows = included_figures(figure_set).select_related("image")[:limit]
    images = {row.name: row.image for row in rows if row.image}
    drafts = [Draft(Figure(row.name, row.details), row.image_sha256) for row in rows]
    # The replies stay with the figure set, so that a run uses those of its trial.
    asker = job_asker(
        attempt, endpoint, figure_set, warn=warnings.append, allows_failed=allow_failed, shares_replies=True
    )
    fill_drafts(drafts, asker, lambda image: load_bytes(images[image].file), figure_types, attempts)
    # A run takes hours, in which more may have been excluded.
    included = set(included_figures(figure_set).values_list("name", flat=True))
    if not (drafts := [draft for draft in drafts if draft.figure.image in included]):
        raise Declined("No figure is included.")
    outcome: Outcome = {"message": describe_yield(drafts), "warnings": warnings + gap_warnings(drafts)}
    if limit:
        return {**outcome, "findings": [_shown(draft, images[draft.figure.image]) for draft in drafts]}
    check_some_are_drafted(drafts)
    with new_files() as files:
        copies = []
        for done, draft in enumerate(drafts, start=1):
            attempt.progress("Copying the images", done, len(drafts))
            image = images[draft.figure.image]
            copies.append(_renamed_copy(image, files.save("images", load_bytes(image.file))))
            draft.figure = replace(draft.figure, image=copies[-1].name)
        version = stored_gold(Gold(tuple(drafted_items(drafts, asker.endpoint.model, new_id()))), files)
        with transaction.atomic():
            split = create_split(track=figure_set.track, name=name, version=version, actor=actor)
            for image in copies:
                image.split = split
            Image.objects.bulk_create(copies, batch_size=500)
            outcome["message"] += " Next, have people validate them, and then split the set into parts."
            outcome["url"] = reverse("organize_split", args=[split.track.competition.slug, split.pk])
            return attempt.finish(outcome)


def _renamed_copy(image: Image, file: str) -> Image:
    """With a file of its own, since removing a split deletes its files."""
    extension = image.alias.rpartition(".")[2]
    return Image(
        name=f"{new_id()}.{extension}",
        alias=f"{new_id()}.{extension}",
        file=file,
        content_type=image.content_type,
        width=image.width,
        height=image.height,
    )


def _shown(draft: Draft, image: Image) -> dict[str, Any]:
    questions = []
    for part, question_type in QUESTION_KEYS.items():
        shown: dict[str, Any] = {"type": question_type.label, "reason": draft.lacking.get(part, "")}
        if question := draft.questions.get(question_type.name):
            shown |= {"text": question.text, "options": question.options, "answer": question.answers[0]}
        questions.append(shown)
    return {
        "name": draft.figure.image,
        "alias": image.alias,
        "figure_type": draft.figure_type,
        "subfigures": draft.subfigures,
        "questions": questions,
    }
