"""Which of the leading teams differ significantly."""

import threading
from collections.abc import Hashable, Sequence
from itertools import islice

from cachetools import LRUCache

from leaderboard.ranking import Row
from sciboard.competitions.models import Part
from sciboard.submissions.models import Score
from sciboard.web.caching import cached_by
from scoring import Metric
from scoring.statistics import Estimate, Replicates, difference, order

#: The number of pairs, and so the work, grows with the square of this.
COMPARED_TEAMS = 50

#: Each takes 16 KB.
_cached_estimates = LRUCache[Hashable, Estimate](10 * COMPARED_TEAMS)
_lock = threading.Lock()


def with_rank_ranges(rows: list[Row], metric: Metric, part: Part) -> list[Row]:
    """The ranked rows, with a range and a group on each of the leaders that was scored here."""
    scored = (row for row in rows if row.rank and row.evaluation_id)
    leaders = list(
        islice((row for row in scored if row.ranking_value(metric.name) is not None), COMPARED_TEAMS)
    )
    if len(leaders) < 2:
        return rows
    found = _ranges_and_groups(leaders, metric, part)
    return [
        row.replace(rank_range=found[row.evaluation_id][0], group=found[row.evaluation_id][1])
        if row.evaluation_id in found
        else row
        for row in rows
    ]


def differ_as_a_pair(first: Row, second: Row, metric: Metric, part: Part) -> bool:
    """With no correction for the board's other pairs."""
    return difference(*_estimates([first, second], metric, part)).is_real


def _keys(rows: Sequence[Row], metric: Metric, part: Part) -> tuple[Hashable, ...]:
    return tuple((row.scoring, part, metric.name, metric.higher_is_better) for row in rows)


@cached_by(_keys, 50)
def _ranges_and_groups(
    leaders: Sequence[Row], metric: Metric, part: Part
) -> dict[int | None, tuple[tuple[int, int], int]]:
    """By evaluation. Most new results leave the leaders as they were."""
    ordering = order(_estimates(leaders, metric, part), higher_is_better=metric.higher_is_better)
    found = zip(ordering.rank_ranges, ordering.groups, strict=True)
    return dict(zip((row.evaluation_id for row in leaders), found, strict=True))


def _estimates(rows: Sequence[Row], metric: Metric, part: Part) -> list[Estimate]:
    """In the order of the rows. Those that are not cached take one query."""
    keys = dict(zip((row.evaluation_id for row in rows), _keys(rows, metric, part), strict=True))
    with _lock:
        found = {pk: _cached_estimates[key] for pk, key in keys.items() if key in _cached_estimates}
    if lacking := keys.keys() - found.keys():
        scores = Score.objects.filter(part=part, evaluation__in=lacking)
        for pk, metrics, stored in scores.values_list("evaluation", "metrics", "replicates"):
            found[pk] = Replicates.from_bytes(bytes(stored)).estimate(metric.name, metrics[metric.name])
            with _lock:
                _cached_estimates[keys[pk]] = found[pk]
    return [found[pk] for pk in keys]
