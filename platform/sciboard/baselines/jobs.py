"""Running a model as a baseline, from the panel."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.baselines.model_run import ModelRun
from sciboard.baselines.on_site import add_baseline_row, check_row_name, split_task
from sciboard.baselines.task import examples_outside
from sciboard.chat.on_site import enqueue_asking, job_asker
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.endpoints import endpoint_named
from sciboard.competitions.gold import current_gold, current_version
from sciboard.competitions.loading import acting_organizer
from sciboard.competitions.models import Phase, Split
from sciboard.competitions.rules import competition_scope
from sciboard.config.endpoints import DEFAULT_SEED
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.text import clean_name
from scoring.prompts import prompter_for

MISSING_IMAGES_LABEL = "Ask without images where they are missing"


def example_splits(split: Split) -> QuerySet[Split]:
    """Only those with public gold, so that a baseline knows no more than a team."""
    others = split.track.splits.filter(gold_is_public=True, gold__isnull=False).exclude(pk=split.pk)
    return others if prompter_for(split.benchmark).takes_examples else others.none()


@transaction.atomic
def queue_baseline(
    *,
    phase: Phase,
    name: str,
    endpoint: str,
    examples: Split | None = None,
    allow_missing_images: bool = False,
    allow_failed: bool = False,
    actor: User,
) -> Job:
    lock(phase.competition)
    name, named = clean_name(name), endpoint_named(endpoint)
    check_row_name(phase, name)
    same = {"kind": run_baseline.name, "arguments__phase_id": phase.pk}
    if any(job.arguments["name"] == name for job in Job.objects.unfinished().filter(**same)):
        raise Declined(f"A baseline named “{name}” is under way. The dashboard shows it.")
    changes = {"endpoint": (None, named), "requests": (None, current_version(phase.split).item_count)}
    record_change(
        phase.competition, actor=actor, action=f"Started the baseline {name} on {phase}", changes=changes
    )
    job = run_baseline.job(
        f"Running the baseline {name} on {phase}",
        competition_scope(phase.competition_id),
        phase_id=phase.pk,
        name=name,
        endpoint=endpoint,
        examples_id=examples.pk if examples else None,
        allow_missing_images=allow_missing_images,
        allow_failed=allow_failed,
    )
    return enqueue_asking(job, owner=actor)


@job_kind("run_baseline")
def run_baseline(
    attempt: Attempt,
    *,
    phase_id: int,
    name: str,
    endpoint: str,
    examples_id: int | None,
    allow_missing_images: bool,
    allow_failed: bool,
) -> Outcome:
    phase = _phase_of_job(phase_id)
    actor = acting_organizer(attempt, phase.competition)
    check_row_name(phase, name)
    task, warnings, examples = split_task(phase.split), list[str](), []
    if examples_id is not None:
        if not (source := example_splits(phase.split).filter(pk=examples_id).first()):
            raise Declined("The split of the examples has been removed, or its gold is not public.")
        examples = examples_outside(task, current_gold(source).items)
    answers = ModelRun(
        task=task,
        prompter=prompter_for(task.benchmark, examples),
        asker=job_asker(attempt, endpoint, phase.split, warn=warnings.append, allows_failed=allow_failed),
        seed=DEFAULT_SEED,
        allow_missing_images=allow_missing_images,
        missing_images_option=f"“{MISSING_IMAGES_LABEL}”",
    ).answers()
    with transaction.atomic():
        # Read again: a run takes hours, in which the gold may have been corrected.
        add_baseline_row(phase=_phase_of_job(phase_id), name=name, answers=answers, actor=actor)
        message = f"The row is added, and joins the board once it is scored. {answers.method}"
        url = reverse("organize_rows", args=[phase.competition.slug, phase.slug])
        return attempt.finish({"message": message, "warnings": warnings, "url": url})


def _phase_of_job(pk: int) -> Phase:
    if phase := Phase.objects.filter(pk=pk).first():
        return phase
    raise Declined("The phase has been removed.")
