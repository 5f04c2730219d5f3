"""Making splits of the parts of another: a job that previews them, and one that makes all or none."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, TypedDict

from django.db import transaction
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.creation import add_phase, check_split_name, create_split
from sciboard.competitions.editing import lock
from sciboard.competitions.exposure import check_splitting
from sciboard.competitions.gold import current_gold, current_version, gold_state, stored_gold
from sciboard.competitions.loading import SILENT_SECONDS, acting_organizer, split_of_job
from sciboard.competitions.models import GoldVersion, GoldViewing, Image, Split
from sciboard.competitions.models.data import random_key
from sciboard.competitions.overlap import shared_items
from sciboard.competitions.rules import competition_scope
from sciboard.config.storage import NewFiles, load_bytes, new_files
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.downloads import order
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.jobs.queueing import delete_jobs, enqueue
from scoring.datasets import image_names, inspect_gold
from scoring.datasets.drafted import items_to_split, telling_image_names, with_image_names
from scoring.datasets.splitting import Division, Part, checked_parts, split_gold


class PartPlan(TypedDict):
    name: str
    percent: str
    is_public: bool
    has_phase: bool


class Plan(TypedDict):
    parts: list[PartPlan]
    seed: int
    whole_papers: bool
    confirmed_only: bool


def queue_preview(*, source: Split, plan: Plan, actor: User) -> Job:
    _check(source, plan, gold_state(source))
    title, scope = f"Previewing the parts of {source}", competition_scope(source.track.competition_id)
    job = preview_parts.job(title, scope, split_id=source.pk, plan=plan, state=gold_state(source))
    return enqueue(job, owner=actor)


def is_finished_preview(job: Job, source: Split) -> bool:
    return (job.kind, job.state, job.arguments.get("split_id")) == (
        preview_parts.name,
        Job.State.DONE,
        source.pk,
    )


def queue_parts(*, source: Split, preview: Job, actor: User) -> Job:
    """What the preview showed. Asking again gives the same job."""
    if not is_finished_preview(preview, source):
        raise Declined("Preview the parts first.")
    job = make_parts.job(f"Splitting {source}", preview.scope, **preview.arguments)
    job.identity = f"{job.kind}:{preview.key}"
    done = Job.objects.filter(identity=job.identity, state=Job.State.DONE)
    if done.exists() and not source.parts.exists():
        # Its parts have been removed since.
        delete_jobs(done)
    return order(job, owner=actor)


@job_kind("preview_parts")
def preview_parts(attempt: Attempt, *, split_id: int, plan: Plan, state: str) -> Outcome:
    division, warnings = _divide(attempt, split_of_job(split_id), plan, state)
    findings: dict[str, Any] = {
        "type_label": division.type_label,
        "parts": [
            {**planned, "size": len(part.gold.items), "share": division.percent_of(part)}
            for planned, part in zip(plan["parts"], division.parts, strict=True)
        ],
        "types": [
            [name, [overall, *(part.percent_of_type(name) for part in division.parts)]]
            for name, overall in division.common_types.items()
        ],
        "is_even": not division.warnings,
    }
    return {"count": division.item_count, "findings": findings, "warnings": warnings}


@job_kind("make_parts")
def make_parts(attempt: Attempt, *, split_id: int, plan: Plan, state: str) -> Outcome:
    source = split_of_job(split_id)
    competition = source.track.competition
    actor = acting_organizer(attempt, competition)
    division, warnings = _divide(attempt, source, plan, state)
    images = {image.name: image for image in source.images.all()}
    with new_files() as files:
        stored = [_store(attempt, source, part, images, files) for part in division.parts]
        with transaction.atomic():
            # The split first, as corrections lock it before the competition.
            Split.objects.select_for_update(no_key=True).filter(pk=split_id).first()
            lock(competition)
            source = split_of_job(split_id)
            _check(source, plan, state)
            made = [
                _add_part(source, planned, version, copies, actor)
                for planned, (version, copies) in zip(plan["parts"], stored, strict=True)
            ]
            for planned, split in zip(plan["parts"], made, strict=True):
                if planned["has_phase"]:
                    add_phase(split=split, slug=_phase_slug(split), title=split.name, actor=actor)
            sizes = ", ".join(f"{part.name} ({len(part.gold.items):,})" for part in division.parts)
            record_change(
                competition, actor=actor, action=f"Split {source} into {sizes}, seed {plan['seed']}"
            )
            url = reverse("organize_data", args=[competition.slug])
            return attempt.finish(
                {"message": f"The splits are made: {sizes}.", "warnings": warnings, "url": url}
            )


def _check(source: Split, plan: Plan, state: str) -> None:
    current_version(source)
    checked_parts((part["name"], part["percent"]) for part in plan["parts"])
    if gold_state(source) != state:
        raise Declined(
            f"Nothing was made, because the gold of {source} has changed. Preview the parts again."
        )
    if source.pending_gold_id:
        raise Declined(f"A correction of {source} is pending. Publish or discard it first.")
    if earlier := ", ".join(map(str, source.parts.all())):
        raise Declined(
            f"{source} is split already, into {earlier}. Remove those first, "
            "or a new public part could give away an old hidden one."
        )
    for part in plan["parts"]:
        check_split_name(source.track, part["name"])
    check_splitting(source, hidden=_hidden(plan))


def _hidden(plan: Plan) -> list[str]:
    return [part["name"] for part in plan["parts"] if not part["is_public"]]


def _divide(attempt: Attempt, source: Split, plan: Plan, state: str) -> tuple[Division, list[str]]:
    """With what the organizer should know."""
    _check(source, plan, state)
    attempt.allow_silence(SILENT_SECONDS)
    attempt.progress("Assigning the items")
    chosen = items_to_split(source.benchmark, current_gold(source), confirmed_only=plan["confirmed_only"])
    percents = checked_parts((part["name"], part["percent"]) for part in plan["parts"])
    division = split_gold(
        source.benchmark, chosen.gold, percents, seed=plan["seed"], whole_papers=plan["whole_papers"]
    )
    return division, [*(_known_already(source) if _hidden(plan) else ()), *chosen.notes, *division.warnings]


def _known_already(source: Split) -> Iterator[str]:
    if phase := source.phases.filter(is_archived=False).first():
        yield f"The phase “{phase}” gives out the inputs and images of all parts, the hidden ones included."
    for other in Split.objects.filter(track__competition=source.track.competition, gold_is_public=True):
        if shared := shared_items(source, other):
            yield f"Items whose gold is public in the split {other}, and cannot be hidden: {len(shared):,}."


def _store(
    attempt: Attempt, source: Split, part: Part, images: Mapping[str, Image], files: NewFiles
) -> tuple[GoldVersion, list[Image]]:
    """Unsaved rows. The images are copies, as removing a split deletes its files."""
    benchmark = source.benchmark
    named = dict.fromkeys(name for item in part.gold.items for name in image_names(benchmark, item))
    telling = telling_image_names(benchmark, part.gold)
    copies = {}
    for done, name in enumerate(named):
        attempt.progress(f"Copying the images of {part.name}", done, len(named))
        if not (image := images.get(name)):
            continue
        suffix = PurePosixPath(image.alias).suffix
        copies[name] = Image(
            name=random_key() + suffix if name in telling else name,
            alias=random_key() + suffix,
            file=files.save("images", load_bytes(image.file)),
            content_type=image.content_type,
            width=image.width,
            height=image.height,
        )
    gold = with_image_names(part.gold, {name: copies[name].name for name in telling & copies.keys()})
    gold = replace(gold, warnings=tuple(inspect_gold(benchmark, gold)))
    return stored_gold(gold, files, note=f"A part of {current_version(source)}"), list(copies.values())


def _add_part(source: Split, plan: PartPlan, version: GoldVersion, images: list[Image], actor: User) -> Split:
    split = create_split(
        track=source.track,
        name=plan["name"],
        version=version,
        actor=actor,
        split_from=source,
        gold_is_public=plan["is_public"],
        gives_optional_inputs=source.gives_optional_inputs,
    )
    for image in images:
        image.split = split
    Image.objects.bulk_create(images, batch_size=500)
    # Whoever saw the answers in a study still knows them once the source is removed.
    GoldViewing.objects.bulk_create(
        GoldViewing(split=split, user_id=seen.user_id, was_hidden=seen.was_hidden)
        for seen in GoldViewing.objects.filter(split=source)
    )
    return split


def _phase_slug(split: Split) -> str:
    """Another track may have a phase of the split's name."""
    is_taken = split.track.competition.phases.filter(slug=split.name).exists()
    return f"{split.name}-{split.track.slug}"[:50] if is_taken else split.name
