"""Which of the leading teams differ significantly."""

from dataclasses import replace

from leaderboard.ranking import Row
from sciboard.competitions.models import Part
from sciboard.submissions.models import Score
from scoring import Metric
from scoring.statistics import Estimate, Replicates, difference, order

#: The number of pairs, and so the work, grows with the square of this.
COMPARED_TEAMS = 50


def with_rank_ranges(rows: list[Row], metric: Metric, part: Part) -> list[Row]:
    """The ranked rows, with a range and a group on each of the leaders that was scored here."""
    scored = [row for row in rows if row.rank and row.evaluation_id]
    leaders = [row for row in scored if row.ranking_value(metric.name) is not None][:COMPARED_TEAMS]
    if len(leaders) < 2:
        return rows
    estimates = _estimates(leaders, metric, part)
    ordering = order(list(estimates.values()), higher_is_better=metric.higher_is_better)
    found = dict(zip(estimates, zip(ordering.rank_ranges, ordering.groups, strict=True), strict=True))
    return [
        replace(row, rank_range=found[row.evaluation_id][0], group=found[row.evaluation_id][1])
        if row.evaluation_id in found
        else row
        for row in rows
    ]


def differ_as_a_pair(first: Row, second: Row, metric: Metric, part: Part) -> bool:
    """With no correction for the board's other pairs."""
    return difference(*_estimates([first, second], metric, part).values()).is_real


def _estimates(rows: list[Row], metric: Metric, part: Part) -> dict[int, Estimate]:
    scores = Score.objects.filter(part=part, evaluation__in=[row.evaluation_id for row in rows])
    return {
        evaluation_id: Replicates.from_bytes(bytes(stored)).estimate(metric.name, metrics[metric.name])
        for evaluation_id, metrics, stored in scores.values_list("evaluation", "metrics", "replicates")
    }
