"""The job that grades one evaluation, and summarizes it over each part of its split."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from django.conf import settings
from django.db import transaction

from sciboard.competitions.changes import refresh_boards, refresh_queue
from sciboard.competitions.editing import lock
from sciboard.competitions.fixed_verdicts import load_verdicts
from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import Part, Phase, Split
from sciboard.competitions.parts import positions_in
from sciboard.competitions.preparing import load_grader
from sciboard.config.storage import load_bytes
from sciboard.jobs.attempts import Attempt, TryLater
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job
from sciboard.submissions.extracting import extract_if_due
from sciboard.submissions.models import Evaluation, ItemResults, ReferenceRow, Score, Submission
from sciboard.submissions.refunds import refund
from sciboard.submissions.run_parts import evaluation_of, sharing_if_wordy
from sciboard.submissions.samples import scored_positions
from sciboard.submissions.stored import load_item_scores, load_predictions
from sciboard.submissions.time_left import counting_time
from scoring import (
    Benchmark,
    Gold,
    GradingContext,
    ItemScores,
    Predictions,
    Refusal,
    read_predictions,
    summarize,
)
from scoring.means import parse_mean, with_means
from scoring.regrading import regrade
from scoring.statistics import resample
from scoring.verdicts import apply_verdicts, count_sources, without_verdicts


def _refund(job: Job) -> None:
    first_scoring = Submission.objects.filter(evaluations__job=job, evaluations__is_rescoring=False)
    refund(first_scoring)
    for competition_id in first_scoring.values_list("phase__competition", flat=True):
        refresh_queue(competition_id)


@job_kind("score_run", setup=load_grader, on_failure=_refund, is_permanent=True)
def score_run(attempt: Attempt, *, needs_bertscore: bool, bertscore_model: str = "") -> Outcome:
    if (evaluation := evaluation_of(attempt.job.pk)) is None:
        return {}
    extract_if_due(attempt, evaluation)
    attempt.allow_silence(evaluation.gold.item_count / 1000)
    benchmark = evaluation.submission.phase.benchmark
    with counting_time(evaluation), sharing_if_wordy(attempt, benchmark) as context:
        store(attempt, evaluation, *evaluate(evaluation, context))
    return {}


@transaction.atomic
def store(attempt: Attempt, evaluation: Evaluation, item_scores: ItemScores, scores: list[Score]) -> None:
    """Only if the attempt still holds its lease."""
    attempt.finish({})
    _check_mean_is_current(evaluation.submission.phase)
    row = Evaluation.objects.filter(pk=evaluation.pk)
    row.update(warnings=list(item_scores.warnings), method=item_scores.method[:200])
    ItemResults.objects.create(evaluation=evaluation, data=item_scores.to_bytes())
    Score.objects.bulk_create(scores)
    # No board shows a pending correction. Publishing it waits for the lock on this job, and refreshes them.
    if Split.objects.filter(pk=evaluation.gold.split_id, gold=evaluation.gold).exists():
        refresh_boards(evaluation.submission.phase.competition_id, team_id=evaluation.submission.team_id)


def _check_mean_is_current(phase: Phase) -> None:
    """Under the lock with which a phase switches to a mean, so that no score without it comes in later."""
    lock(phase.competition)
    metric = Phase.objects.values_list("ranking_metric", flat=True).get(pk=phase.pk)
    if metric != phase.ranking_metric and parse_mean(metric):
        raise TryLater("The ranking metric changed while it was being scored.")


def evaluate(evaluation: Evaluation, context: GradingContext) -> tuple[ItemScores, list[Score]]:
    """The result, not yet stored."""
    phase = evaluation.submission.phase
    gold = load_gold(evaluation.gold)
    item_scores = _grade(evaluation, gold, context)
    for name, column in item_scores.columns.items():
        if len(column) != len(gold.items) or not np.isfinite(column).all():
            raise ValueError(f"The grader's {name} is not one finite number for each item.")
    if evaluation.gold.verdicts_digest:
        item_scores = _judge(evaluation, gold, predictions_on(gold, evaluation.submission), item_scores)
    if row := ReferenceRow.objects.filter(submission=evaluation.submission).first():
        _score_respondents(row, evaluation, gold, item_scores, context)
    return item_scores, [_score(evaluation, gold, item_scores, part, context) for part in phase.parts]


def summarize_again(evaluation: Evaluation, context: GradingContext) -> list[Score]:
    """From its stored statistics, with the means that it has and that of its phase. Not yet stored."""
    phase, gold, item_scores = (
        evaluation.submission.phase,
        load_gold(evaluation.gold),
        load_item_scores(evaluation),
    )
    row = ReferenceRow.objects.filter(submission=evaluation.submission).first()
    # Their answers may have to be graded, and this worker has no model.
    if row and phase.benchmark.grades_inline:
        _score_respondents(row, evaluation, gold, item_scores, context)
    return [
        _score(evaluation, gold, item_scores, Part(part), context, list(metrics))
        for part, metrics in evaluation.scores.values_list("part", "metrics")
    ]


def _benchmark_of(evaluation: Evaluation, means: Sequence[str] = ()) -> Benchmark:
    phase = evaluation.submission.phase
    return with_means(phase.split.benchmark_on(evaluation.gold), [*means, phase.ranking_metric])


def _score_respondents(
    row: ReferenceRow, evaluation: Evaluation, gold: Gold, item_scores: ItemScores, context: GradingContext
) -> None:
    """Stored at once, which is safe to repeat. They are shown only when the evaluation is scored."""
    phase = evaluation.submission.phase
    for respondent in row.respondents.all():
        together = load_predictions(evaluation.submission)
        own = {item_id: (answer,) for item_id, answer in respondent.answers.items()}
        # The score of an item that several people answered is their mean.
        is_alone = own.items() <= together.answers.items()
        scores, alone = item_scores, replace(together, answers=own)
        if not is_alone:
            scores = _judge(evaluation, gold, alone, phase.split.benchmark.grade(gold, alone, context))
        for part in phase.parts:
            positions = [at for at in positions_in(part, phase, gold) if gold.ids[at] in own]
            summary = summarize(_benchmark_of(evaluation), gold, scores, positions)
            respondent.scores.update_or_create(
                evaluation=evaluation,
                part=part,
                defaults={"items": summary.items, "metrics": summary.metrics},
            )


def _grade(evaluation: Evaluation, gold: Gold, context: GradingContext) -> ItemScores:
    submission = evaluation.submission
    benchmark, predictions = submission.phase.benchmark, load_predictions(submission)
    if _may_have_ignored_rows(predictions, submission, gold):
        predictions = _with_ignored_rows(predictions, submission, gold)
    elif same := _scores_of_same_answers(evaluation):
        return same
    scored = Evaluation.objects.scored().filter(submission=submission, signature=evaluation.signature)
    if (earlier := scored.filter(gold=submission.phase.split.gold_id).select_related("gold").first()) is None:
        return benchmark.grade(gold, predictions, context)
    graded = without_verdicts(load_item_scores(earlier))
    if earlier.gold.items_file == evaluation.gold.items_file:
        return graded
    return regrade(
        benchmark, gold, predictions, context, earlier_gold=load_gold(earlier.gold), earlier_scores=graded
    )


def _judge(evaluation: Evaluation, gold: Gold, predictions: Predictions, scores: ItemScores) -> ItemScores:
    """By the verdicts of its version, if that has any."""
    benchmark = evaluation.submission.phase.split.benchmark
    if not evaluation.gold.verdicts_digest:
        return scores
    return apply_verdicts(benchmark, gold, predictions, scores, load_verdicts(evaluation.gold, benchmark))


def predictions_on(gold: Gold, submission: Submission) -> Predictions:
    stored = load_predictions(submission)
    is_short = _may_have_ignored_rows(stored, submission, gold)
    return _with_ignored_rows(stored, submission, gold) if is_short else stored


def _may_have_ignored_rows(predictions: Predictions, submission: Submission, gold: Gold) -> bool:
    if not set(gold.ids).difference(predictions.answers):
        return False
    return submission.phase.split.gold_versions.values("items_file").distinct().order_by().count() > 1


def _with_ignored_rows(predictions: Predictions, submission: Submission, gold: Gold) -> Predictions:
    """The file may answer items that the split lacked when it came in, and that a correction brings back."""
    with suppress(Refusal):
        again = read_predictions(
            submission.phase.benchmark,
            io.BytesIO(load_bytes(submission.file, submission.sha256)),
            gold.ids,
            allow_partial=True,
            limits=settings.LIMITS,
            id_field=submission.id_field,
            prediction_field=submission.answer_field,
            items=gold.items,
        )
        return replace(predictions, answers={**again.answers, **predictions.answers})
    return predictions


def _scores_of_same_answers(evaluation: Evaluation) -> ItemScores | None:
    """Reusing them makes identical predictions tie, even across machines whose arithmetic differs."""
    own = evaluation.submission
    # Asked apart, or SQLite would search all the evaluations on this gold.
    same = Submission.objects.filter(answers_sha256=own.answers_sha256, answer_field=own.answer_field)
    twins = Evaluation.objects.scored().filter(
        submission__in=same.values("pk"), gold=evaluation.gold, signature=evaluation.signature
    )
    return next((load_item_scores(twin) for twin in twins[:1]), None)


def _score(
    evaluation: Evaluation,
    gold: Gold,
    item_scores: ItemScores,
    part: Part,
    context: GradingContext,
    means: Sequence[str] = (),
) -> Score:
    phase = evaluation.submission.phase
    positions = scored_positions(evaluation.submission, part, gold)
    benchmark = _benchmark_of(evaluation, means)
    summary = summarize(benchmark, gold, item_scores, positions)
    replicates = resample(
        benchmark, gold, item_scores, positions, context.progress, seed=phase.split.bootstrap_seed
    )
    category_columns = {}
    for column in benchmark.columns:
        if column.within and (found := summary.breakdowns.get(column.within[0], {}).get(column.within[1])):
            category_columns[column.key] = {"items": found["items"], "value": found["metrics"][column.metric]}
    return Score(
        evaluation=evaluation,
        part=part,
        items=summary.items,
        metrics=summary.metrics,
        category_columns=category_columns,
        intervals={
            name: replicates.estimate(name, value).interval
            for name, value in summary.metrics.items()
            if value is not None
        },
        verdict_sources=count_sources(item_scores, positions) or None,
        replicates=replicates.to_bytes(),
        confusion=summary.confusion,
        breakdowns=summary.breakdowns,
    )
