"""The quick job that gives a run the metrics that need no model, while its scoring waits for one."""

from collections.abc import Sequence

from django.db import transaction

from sciboard.competitions.fixed_verdicts import load_verdicts
from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import Split
from sciboard.competitions.preparing import grading_context, lane_of
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, Lane
from sciboard.jobs.queueing import enqueue_all
from sciboard.submissions.evaluating import predictions_on
from sciboard.submissions.models import Evaluation, Submission
from sciboard.submissions.samples import scored_positions
from scoring import Benchmark, GradingContext, summarize
from scoring.means import with_means
from scoring.verdicts import apply_verdicts, with_judged_accuracy


def queue_early_scoring(split: Split, evaluations: Sequence[Evaluation]) -> None:
    """The jobs have no scope and no owner, so one that fails is in nobody's list or mail."""
    if lane_of(split) != Lane.MODEL:
        return
    jobs = [score_early.job("Computing early metrics", "", evaluation_id=one.pk) for one in evaluations]
    for job, evaluation in zip(jobs, evaluations, strict=True):
        job.lane, job.priority, job.turn = Lane.QUICK, evaluation.job.priority, evaluation.job.turn
    enqueue_all(jobs)


@job_kind("score_early")
def score_early(attempt: Attempt, *, evaluation_id: int) -> Outcome:
    waiting = Evaluation.objects.unfinished().filter(pk=evaluation_id)
    if (evaluation := waiting.select_related("gold", "submission__phase__split__track").first()) is None:
        return {}
    phase = evaluation.submission.phase
    full = phase.split.benchmark
    # Every metric of a run that a model extracts waits for that model.
    if phase.extraction_endpoint or evaluation.signature != full.signature:
        return {}
    attempt.allow_silence(evaluation.gold.item_count / 1000)
    if (grader := full.without_model()) and (
        scores := _early_scores(evaluation, grader, grading_context(attempt.progress))
    ):
        _store(evaluation, scores)
    return {}


def _early_scores(evaluation: Evaluation, grader: Benchmark, context: GradingContext) -> dict[str, object]:
    """For every part, as the reveal may come while it waits."""
    submission, version = evaluation.submission, evaluation.gold
    phase, full = submission.phase, submission.phase.split.benchmark
    final = with_means(phase.split.benchmark_on(version), [phase.ranking_metric])
    early = with_means(
        with_judged_accuracy(grader) if version.verdicts_digest else grader, [phase.ranking_metric]
    )
    names = {one.name for one in final.metrics if not one.needs_model} & {one.name for one in early.metrics}
    if not names:
        return {}
    gold = load_gold(version)
    predictions = predictions_on(gold, submission)
    scores = grader.grade(gold, predictions, context)
    if version.verdicts_digest:
        # By the full benchmark, whose rules for an answer without a verdict may be others.
        scores = apply_verdicts(full, gold, predictions, scores, load_verdicts(version, full))
    summaries = {
        part.value: summarize(early, gold, scores, scored_positions(submission, part, gold))
        for part in phase.parts
    }
    return {
        part: {"items": summary.items, "metrics": {name: summary.metrics.get(name) for name in names}}
        for part, summary in summaries.items()
    }


@transaction.atomic
def _store(evaluation: Evaluation, scores: dict[str, object]) -> None:
    """Under its scoring job's lock, so that a run which has been refunded gets none."""
    if Job.objects.unfinished().select_for_update(no_key=True).filter(pk=evaluation.job_id).first():
        Evaluation.objects.filter(pk=evaluation.pk).update(early_scores=scores)
        Submission.objects.filter(pk=evaluation.submission_id).update(had_early_metrics=True)
