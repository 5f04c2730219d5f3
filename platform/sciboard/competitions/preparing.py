"""Getting a worker ready to grade a split: its lane, its model, and the work that all runs share."""

from django.conf import settings
from django.db import transaction

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import GoldVersion, Split
from sciboard.config.paths import cache_dir
from sciboard.jobs.attempts import Attempt, TryLater
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, Lane, Priority
from sciboard.jobs.queueing import enqueue
from scoring import GradingContext
from scoring.benchmark import Progress
from scoring.metrics.bertscore import DEFAULT_MODEL, load_model, model_named


def lane_of(split: Split) -> Lane:
    return Lane(split.benchmark.lane)


def load_grader(job: Job, progress: Progress) -> None:
    if job.arguments.get("needs_bertscore"):
        progress("Loading the BERTScore model", 0, 0)
        load_model(progress, model_named(job.arguments.get("bertscore_model", DEFAULT_MODEL.name)))


def grading_context(progress: Progress) -> GradingContext:
    engine = settings.BERTSCORE_ENGINE
    return GradingContext(progress=progress, cache_dir=cache_dir(), engine=engine)  # type: ignore[arg-type]


def queue_preparation(version: GoldVersion) -> None:
    """Once for each signature, where the benchmark gains from it."""
    benchmark = version.split.benchmark
    if not benchmark.prepares_gold or version.prepared_for == benchmark.signature:
        return
    job = prepare_gold.job(
        f"Preparing the gold of {version}",
        "",
        version_id=version.pk,
        needs_bertscore=benchmark.needs_bertscore,
        bertscore_model=benchmark.bertscore_model,
    )
    job.lane, job.priority = lane_of(version.split), Priority.IDLE
    unprepared = GoldVersion.objects.filter(pk=version.pk).exclude(prepared_for=benchmark.signature)
    with transaction.atomic():
        if unprepared.update(prepared_for=benchmark.signature):
            enqueue(job)


@job_kind("prepare_gold", setup=load_grader)
def prepare_gold(
    attempt: Attempt, *, version_id: int, needs_bertscore: bool, bertscore_model: str = ""
) -> Outcome:
    """What it has done stays in the cache, so it gives way to any upload."""

    def give_way(step: str, done: int, total: int) -> None:
        attempt.progress(step, done, total)
        if attempt.waiting_jobs().exclude(priority=Priority.IDLE).exists():
            raise TryLater

    if version := GoldVersion.objects.filter(pk=version_id).first():
        attempt.allow_silence(version.item_count / 1000)
        version.split.benchmark.prepare(load_gold(version), grading_context(give_way))
    return {}
