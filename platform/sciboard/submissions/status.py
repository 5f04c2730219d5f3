"""How far a submission has got."""

from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet

from sciboard.accounts.models import Viewer
from sciboard.competitions.rules import can_view_own_scores, shown_part
from sciboard.submissions.models import Evaluation, Score, Submission
from scoring.metric import Metric, written_score

WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class EarlyScore:
    """The metrics that need no model."""

    items: int
    figures: list[tuple[Metric, float | None]]


def current_evaluation(submission: Submission) -> Evaluation | None:
    """The one that the board would show, or else the nearest to it. Never one of a pending correction."""
    split = submission.phase.split
    return max(
        (one for one in submission.evaluations.all() if one.gold_id != split.pending_gold_id),
        key=lambda one: (one.gold_id == split.gold_id, one.signature == split.signature, one.pk),
        default=None,
    )


def status_of(submission: Submission) -> str:
    evaluation = None if submission.withdrawn_at else current_evaluation(submission)
    return evaluation.status if evaluation else WITHDRAWN


def score_shown_to(viewer: Viewer, submission: Submission) -> Score | None:
    """For a viewer who may see the submission itself."""
    if not (evaluation := _evaluation_shown_to(viewer, submission)):
        return None
    return next((one for one in evaluation.scores.all() if one.part == shown_part(submission.phase)), None)


def early_score_shown_to(viewer: Viewer, submission: Submission) -> EarlyScore | None:
    """As `score_shown_to`, for as long as the run waits for its score."""
    phase, evaluation = submission.phase, _evaluation_shown_to(viewer, submission)
    if not (evaluation and evaluation.job.is_unfinished and evaluation.early_scores):
        return None
    if not (stored := evaluation.early_scores.get(shown_part(phase))):
        return None
    benchmark, values = phase.benchmark, stored["metrics"]
    names = (metric.name for metric in benchmark.metrics if metric.name in values)
    return EarlyScore(stored["items"], [(benchmark.metric_named(name), values[name]) for name in names])


def ranking_figure_shown_to(viewer: Viewer, submission: Submission) -> str:
    score, metric = score_shown_to(viewer, submission), submission.phase.ranking
    return written_score(score.metrics.get(metric.name), metric) if score else metric.format(None)


def with_status_and_metrics(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """For a list, so that the functions above cost no query for each row."""
    return submissions.prefetch_related(
        "evaluations",
        Prefetch(
            "evaluations__scores", Score.objects.only("evaluation", "part", "metrics", "verdict_sources")
        ),
        "phase__split__track",
        "phase__competition__organizers",
    )


def _evaluation_shown_to(viewer: Viewer, submission: Submission) -> Evaluation | None:
    is_shown = not submission.withdrawn_at and can_view_own_scores(viewer, submission.phase)
    return current_evaluation(submission) if is_shown else None
