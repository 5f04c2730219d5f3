"""Grading one evaluation, and summarizing it over each part of its split."""

import io
from contextlib import suppress
from dataclasses import replace

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import Part
from sciboard.competitions.parts import positions_in
from sciboard.submissions.models import Evaluation, ReferenceRow, Score, Submission
from sciboard.submissions.references import scored_positions
from sciboard.submissions.stored import load_item_scores, load_predictions
from scoring import Gold, GradingContext, ItemScores, Predictions, Refusal, read_predictions, summarize
from scoring.statistics import resample


def evaluate(evaluation: Evaluation, context: GradingContext) -> tuple[ItemScores, list[Score]]:
    """The result, not yet stored."""
    phase = evaluation.submission.phase
    gold = load_gold(evaluation.gold)
    item_scores = _grade(evaluation, gold, context)
    for name, column in item_scores.columns.items():
        if len(column) != len(gold.items) or not np.isfinite(column).all():
            raise ValueError(f"The grader's {name} is not one finite number for each item.")
    if row := ReferenceRow.objects.filter(submission=evaluation.submission).first():
        _score_respondents(row, evaluation, gold, item_scores, context)
    return item_scores, [_score(evaluation, gold, item_scores, part, context) for part in phase.parts]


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
        scores = (
            item_scores if is_alone else phase.benchmark.grade(gold, replace(together, answers=own), context)
        )
        for part in phase.parts:
            positions = [at for at in positions_in(part, phase, gold) if gold.ids[at] in own]
            summary = summarize(phase.benchmark, gold, scores, positions)
            respondent.scores.update_or_create(
                evaluation=evaluation,
                part=part,
                defaults={"items": summary.items, "metrics": summary.metrics},
            )


def _grade(evaluation: Evaluation, gold: Gold, context: GradingContext) -> ItemScores:
    submission = evaluation.submission
    benchmark, predictions = submission.phase.benchmark, load_predictions(submission)
    if set(gold.ids).difference(predictions.answers) and submission.phase.split.gold_versions.count() > 1:
        return benchmark.grade(gold, _with_ignored_rows(predictions, submission, gold), context)
    return _scores_of_same_answers(evaluation) or benchmark.grade(gold, predictions, context)


def _with_ignored_rows(predictions: Predictions, submission: Submission, gold: Gold) -> Predictions:
    """The file may answer items that the split lacked when it came in, and that a correction brings back."""
    with suppress(Refusal), default_storage.open(submission.file) as file:
        again = read_predictions(
            submission.phase.benchmark,
            io.BytesIO(file.read()),
            gold.ids,
            allow_partial=True,
            limits=settings.LIMITS,
        )
        if again.answer_field == predictions.answer_field:
            return replace(predictions, answers={**again.answers, **predictions.answers})
    return predictions


def _scores_of_same_answers(evaluation: Evaluation) -> ItemScores | None:
    """Reusing them makes identical predictions tie, even across machines whose arithmetic differs."""
    twin = Evaluation.objects.filter(
        status=Evaluation.Status.SCORED,
        gold=evaluation.gold,
        signature=evaluation.signature,
        submission__answers_sha256=evaluation.submission.answers_sha256,
        submission__answer_field=evaluation.submission.answer_field,
    ).first()
    return load_item_scores(twin) if twin else None


def _score(
    evaluation: Evaluation, gold: Gold, item_scores: ItemScores, part: Part, context: GradingContext
) -> Score:
    phase = evaluation.submission.phase
    positions = scored_positions(evaluation.submission, part, gold)
    summary = summarize(phase.benchmark, gold, item_scores, positions)
    replicates = resample(phase.benchmark, gold, item_scores, positions, context.progress)
    category_columns = {}
    for column in phase.benchmark.columns:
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
        replicates=replicates.to_bytes(),
        confusion=summary.confusion,
        breakdowns=summary.breakdowns,
    )
