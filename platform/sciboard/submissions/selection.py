"""Which of a team's runs counts."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.fields.json import KeyTransform

from sciboard.competitions.models import Part, Phase, Split
from sciboard.submissions.models import Score
from sciboard.teams.models import Team
from scoring import Metric

#: Scores that agree to this many decimals are equal.
RANKING_DECIMALS = 6
_UPLOAD_ORDER = ("evaluation__submission__received_at", "evaluation__submission")


class Run(NamedTuple):
    submission_id: int
    is_primary: bool
    #: None where the ranking metric is undefined.
    value: float | None


@dataclass(frozen=True)
class Selection:
    counted: frozenset[int]
    #: Shown beside the counted run, unranked, where teams pick their own.
    contrastive: frozenset[int]
    #: Whether the ranking metric is defined for any run.
    has_values: bool


def board_scores(phase: Phase, part: Part, gold_id: int | None = None) -> QuerySet[Score]:
    """The scores that may stand together on a board: one gold version, one signature, one part."""
    return Score.objects.filter(
        part=part,
        # A sample can miss a part, or lose its items to a correction.
        items__gt=0,
        evaluation__gold=gold_id or phase.split.gold_id,
        evaluation__signature=phase.split.signature,
        evaluation__submission__phase=phase,
        evaluation__submission__withdrawn_at=None,
        evaluation__submission__hidden_reason="",
    )


def team_scores(phase: Phase, part: Part, gold_id: int | None = None) -> QuerySet[Score]:
    """Those of the `board_scores` that belong to a team in good standing."""
    return board_scores(phase, part, gold_id).filter(evaluation__submission__team__status=Team.Status.ACTIVE)


def select_runs(phase: Phase, *, gold_id: int | None = None, team: Team | None = None) -> Selection:
    """The ids of the submissions on the board, of all teams or of one.

    The best run is chosen on the public part even after the reveal. Choosing it on the private part
    would reward sending many runs.
    """
    scores = team_scores(phase, phase.parts[0], gold_id)
    return _select(phase, scores.filter(evaluation__submission__team=team) if team else scores)


def select_runs_of(phase: Phase, team_ids: Collection[int]) -> Selection:
    """As `select_runs`, in a time that does not depend on the other teams."""
    return _select(
        phase, team_scores(phase, phase.parts[0]).filter(evaluation__submission__team__in=team_ids)
    )


def _select(phase: Phase, scores: QuerySet[Score]) -> Selection:
    runs = defaultdict(list)
    in_order = scores.order_by(*_UPLOAD_ORDER)
    for team_id, submission_id, is_primary, value in in_order.values_list(
        "evaluation__submission__team",
        "evaluation__submission",
        "evaluation__submission__is_primary",
        KeyTransform(phase.ranking_metric, "metrics"),
    ):
        runs[team_id].append(Run(submission_id, is_primary, value))
    metric = phase.ranking
    counted = frozenset(choose(own, phase.selection, metric).submission_id for own in runs.values())
    every = [run for own in runs.values() for run in own]
    shown = {run.submission_id for run in every} if phase.selection == Phase.Selection.PRIMARY else set()
    return Selection(counted, frozenset(shown - counted), any(run.value is not None for run in every))


def counted_on_split(split: Split) -> set[int]:
    """On any of its boards."""
    return {pk for phase in split.phases.all() for pk in select_runs(phase).counted}


def counted_runs(team: Team, phases: Sequence[Phase]) -> frozenset[int]:
    """The ids of those that `select_runs` counts for the team in any of these phases, in one query."""
    by_key = {phase.pk: phase for phase in phases}
    scores = reduce(or_, (team_scores(phase, phase.parts[0]) for phase in phases), Score.objects.none())
    own = scores.filter(evaluation__submission__team=team).order_by(*_UPLOAD_ORDER)
    runs = defaultdict(list)
    for phase_id, submission_id, is_primary, metrics in own.values_list(
        "evaluation__submission__phase",
        "evaluation__submission",
        "evaluation__submission__is_primary",
        "metrics",
    ):
        phase = by_key[phase_id]
        runs[phase].append(Run(submission_id, is_primary, metrics.get(phase.ranking_metric)))
    return frozenset(choose(one, phase.selection, phase.ranking).submission_id for phase, one in runs.items())


def choose(in_order: Sequence[Run], selection: str, metric: Metric) -> Run:
    if selection == Phase.Selection.BEST:
        return min(in_order, key=lambda run: round(metric.sort_key(run.value), RANKING_DECIMALS))
    picked = [run for run in in_order if run.is_primary and selection == Phase.Selection.PRIMARY]
    return (picked or in_order)[-1]
