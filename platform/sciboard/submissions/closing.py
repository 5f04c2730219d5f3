"""Whether a phase's board has come to rest."""

from collections.abc import Iterator
from datetime import UTC, timedelta

from django.db.models import Exists, Max, OuterRef
from django.utils import timezone

from sciboard.competitions.models import Phase
from sciboard.submissions.models import Evaluation, EvaluationQuerySet
from sciboard.submissions.reranking import rerankings
from sciboard.submissions.rescoring import GRADER_IS_CHANGING, standing_evaluations
from sciboard.teams.models import Team

#: For an upload to get from its last byte to its `Arrival`. It may wait for the account's earlier files.
SETTLING_TIME = timedelta(seconds=15)
#: An older `Arrival` was left behind by a web process that died.
LONGEST_CHECK = timedelta(minutes=10)


def unsettled(phase: Phase) -> Iterator[str]:
    """The reasons why scores can still join the board, asked in the order in which an upload travels."""
    if reason := _takes_uploads(phase):
        yield reason
    if phase.arrivals.filter(at__gt=timezone.now() - LONGEST_CHECK).exists():
        yield "An upload is still being checked."
    if unscored := _evaluations(phase).unfinished().count():
        yield f"{unscored:,} {'run is' if unscored == 1 else 'runs are'} still being scored."
    if phase.split.pending_gold_id:
        yield "A correction of the gold is pending. Publish or discard it first."
    if phase.split.gold_id and phase.split.signature != phase.benchmark.signature:
        yield GRADER_IS_CHANGING
    if rerankings(phase).unfinished().exists():
        yield "The phase is about to rank by another metric. Wait until that is done, or cancel it."


def failed_runs(phase: Phase) -> list[Evaluation]:
    """The failures that keep a run off the board."""
    evaluations = _evaluations(phase)
    superseding = evaluations.filter(submission=OuterRef("submission"), pk__gt=OuterRef("pk"))
    return list(evaluations.failed().filter(~Exists(superseding)).order_by("pk"))


def _evaluations(phase: Phase) -> EvaluationQuerySet:
    own = standing_evaluations(phase.split, phase.split.gold_id).filter(submission__phase=phase)
    return own.exclude(submission__team__status=Team.Status.DISQUALIFIED)


def _takes_uploads(phase: Phase) -> str | None:
    if phase.is_archived:
        return None
    if phase.closes_at is None:
        return "The phase takes uploads and has no closing time. Give it one in its settings."
    grants = phase.grants.exclude(team__status=Team.Status.DISQUALIFIED)
    last = max(phase.closes_at, grants.aggregate(last=Max("closes_at"))["last"] or phase.closes_at)
    if timezone.now() <= last:
        who = (
            "The phase takes uploads"
            if last == phase.closes_at
            else "A team with a later deadline may upload"
        )
        return f"{who} until {last.astimezone(UTC):%Y-%m-%d at %H:%M} UTC."
    if timezone.now() <= last + SETTLING_TIME:
        return "The deadline has only just passed, and a last upload may be on its way. Wait a few seconds."
    return None
