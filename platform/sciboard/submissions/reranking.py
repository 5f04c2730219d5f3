"""Letting a running phase rank by a new mean. Its board switches only when every run has that figure."""

from copy import copy

from django.db import transaction

from sciboard.accounts.models import User
from sciboard.competitions.editing import lock
from sciboard.competitions.loading import acting_organizer
from sciboard.competitions.models import Phase
from sciboard.competitions.overall import check_overall_board_with
from sciboard.competitions.phases import assign_settings, update_phase
from sciboard.competitions.preparing import grading_context
from sciboard.competitions.ranking_metric import check_ranking_metric, evaluations_lacking_mean
from sciboard.competitions.rules import competition_scope
from sciboard.errors import Declined
from sciboard.jobs.attempts import Attempt
from sciboard.jobs.kinds import Outcome, job_kind
from sciboard.jobs.models import Job, JobQuerySet
from sciboard.jobs.queueing import delete_jobs, enqueue
from sciboard.submissions.evaluating import summarize_again
from sciboard.submissions.models import Evaluation, Score
from sciboard.submissions.rescoring import GRADER_IS_CHANGING

_FIGURES = ("metrics", "intervals", "replicates", "breakdowns")


@transaction.atomic
def change_phase(*, phase: Phase, actor: User, ranking_metric: str, **fields: object) -> Job | None:
    """As `update_phase`. A mean that scored runs lack is left to the job that this returns."""
    lock(phase.competition)
    now = Phase.objects.get(pk=phase.pk)
    wanted = _ranked_by(now, ranking_metric)
    is_new = wanted.ranking_metric != now.ranking_metric
    if is_new:
        delete_jobs(rerankings(phase))
    if not is_new or not evaluations_lacking_mean(wanted):
        update_phase(phase=phase, actor=actor, ranking_metric=ranking_metric, **fields)  # type: ignore[arg-type]
        return None
    update_phase(phase=phase, actor=actor, **fields)  # type: ignore[arg-type]
    _check_grader(wanted)
    check_ranking_metric(wanted)
    check_overall_board_with(wanted)
    title, scope = f"Ranking {phase} by {wanted.ranking_label}", competition_scope(phase.competition_id)
    return enqueue(rerank.job(title, scope, phase_id=phase.pk, metric=wanted.ranking_metric), owner=actor)


def rerankings(phase: Phase) -> JobQuerySet:
    return Job.objects.filter(kind=rerank.name, arguments__phase_id=phase.pk)


@job_kind("rerank")
def rerank(attempt: Attempt, *, phase_id: int, metric: str) -> Outcome:
    """It goes round again for the runs that were scored meanwhile."""
    while phase := Phase.objects.filter(pk=phase_id).first():
        with transaction.atomic():
            lock(phase.competition)
            _check_grader(wanted := _ranked_by(Phase.objects.get(pk=phase_id), metric))
            actor = acting_organizer(attempt, phase.competition)
            if not (lacking := evaluations_lacking_mean(wanted)):
                update_phase(phase=phase, actor=actor, ranking_metric=metric)
                message = f"“{phase}” now ranks by {wanted.ranking_label}."
                return attempt.finish({"message": message, "url": phase.get_absolute_url()})
        for done, pk in enumerate(sorted(lacking)):
            attempt.progress("Computing the mean of each run", done, len(lacking))
            _add_mean(attempt, wanted, pk)
    raise Declined("The phase has been removed.")


def _add_mean(attempt: Attempt, wanted: Phase, evaluation_id: int) -> None:
    evaluation = Evaluation.objects.select_related("gold", "submission").filter(pk=evaluation_id).first()
    if evaluation is None:
        return
    evaluation.submission.phase = wanted
    attempt.allow_silence(evaluation.gold.item_count / 1000)
    scores = summarize_again(evaluation, grading_context(lambda *_: None))
    with transaction.atomic():
        # So that a job which another choice has replaced writes nothing more.
        attempt.checkpoint({})
        for score in scores:
            # A version without verdicts gives no mean of judged accuracy.
            score.metrics.setdefault(wanted.ranking_metric, None)
            stored = Score.objects.filter(evaluation=evaluation, part=score.part)
            stored.update(**{name: getattr(score, name) for name in _FIGURES})


def _ranked_by(phase: Phase, metric: str) -> Phase:
    """An unsaved copy."""
    assign_settings(wanted := copy(phase), {"ranking_metric": metric})
    return wanted


def _check_grader(phase: Phase) -> None:
    """The statistics of an earlier grader may not be those that the metrics read."""
    if phase.split.signature != phase.benchmark.signature:
        raise Declined(GRADER_IS_CHANGING)
