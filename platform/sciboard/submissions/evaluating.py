"""Grading one evaluation, and summarizing it over each part of its split."""

import numpy as np

from sciboard.competitions.gold import load_gold
from sciboard.competitions.models import Part
from sciboard.competitions.parts import positions_in
from sciboard.submissions.models import Evaluation, Score
from sciboard.submissions.stored import load_item_scores, load_predictions
from scoring import Gold, GradingContext, ItemScores, summarize


def evaluate(evaluation: Evaluation, context: GradingContext) -> tuple[ItemScores, list[Score]]:
    """The result, not yet stored."""
    phase = evaluation.submission.phase
    gold = load_gold(evaluation.gold)
    item_scores = _scores_of_same_answers(evaluation) or phase.benchmark.grade(
        gold, load_predictions(evaluation.submission), context
    )
    for name, column in item_scores.columns.items():
        if len(column) != len(gold.items) or not np.isfinite(column).all():
            raise ValueError(f"The grader's {name} is not one finite number for each item.")
    return item_scores, [_score(evaluation, gold, item_scores, part) for part in phase.parts]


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


def _score(evaluation: Evaluation, gold: Gold, item_scores: ItemScores, part: Part) -> Score:
    phase = evaluation.submission.phase
    summary = summarize(phase.benchmark, gold, item_scores, positions_in(part, phase, gold))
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
        confusion=summary.confusion,
        breakdowns=summary.breakdowns,
    )
