"""How far a submission has got."""

from django.db.models import Prefetch, QuerySet

from sciboard.accounts.models import Viewer
from sciboard.competitions.rules import can_view_own_scores, shown_part
from sciboard.submissions.models import Evaluation, Score, Submission
from scoring.metric import written_score

WITHDRAWN = "withdrawn"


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
    phase = submission.phase
    evaluation = current_evaluation(submission)
    if not evaluation or submission.withdrawn_at or not can_view_own_scores(viewer, phase):
        return None
    return next((score for score in evaluation.scores.all() if score.part == shown_part(phase)), None)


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
