"""A benchmark's means in each resample. All their metrics and categories get the same draws."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.benchmark import Benchmark
from scoring.data import Gold
from scoring.item_scores import Columns, Floats, ItemScores, Weights
from scoring.means import declared_means
from scoring.metric import Prepared
from scoring.summary import Positions, categorize

#: A row for each resample, which says how often it drew each unit.
_Draws = NDArray[np.uint8]


def mean_replicates(
    benchmark: Benchmark,
    gold: Gold,
    scores: ItemScores,
    chosen: Positions,
    unit_of_item: Positions,
    draws: Callable[[], Iterable[_Draws]],
    replicates: Columns,
) -> dict[str, Floats]:
    """Given the other metrics' `replicates`. A resample's mean is over the categories that have a figure."""
    unit_at = np.zeros(len(gold.items), dtype=np.intp)
    unit_at[chosen] = unit_of_item
    breakdowns, found = {one.name: one for one in benchmark.breakdowns}, {}
    for name, mean in declared_means(benchmark).items():
        if not mean.over:
            found[name] = np.mean([replicates[member] for member in mean.metrics], axis=0)
            continue
        tallies = benchmark.tallies(scores)
        groups = map(np.array, categorize(breakdowns[mean.over], gold, chosen.tolist()).values())
        with np.errstate(divide="ignore", invalid="ignore"):
            categories = [
                _Category(benchmark, mean.metrics, _rows(scores.columns, at), _rows(tallies, at), unit_at[at])
                for at in groups
            ]
            found[name] = np.concatenate([_mean_under(block, categories) for block in draws()])
    return found


class _Category:
    def __init__(
        self,
        benchmark: Benchmark,
        members: Sequence[str],
        columns: Columns,
        tallies: Columns,
        units: Positions,
    ) -> None:
        self._benchmark, self._members, self._tallied = benchmark, members, list(tallies)
        self._unit_of_item = units
        self._units, own_unit = np.unique(units, return_inverse=True)
        summed = [*tallies.values(), np.ones(len(units))]
        self._unit_sums = np.stack([np.bincount(own_unit, one) for one in summed], axis=1).astype(np.float64)
        of_sums = self._aggregate(self._unit_sums[:1])
        self._of_weights = {
            one.name: _bound(one.compute, columns)
            for one in benchmark.metrics
            if one.name in members and one.name not in of_sums and one.compute
        }

    def under(self, block: _Draws) -> Floats:
        """The mean of its metrics in each of these resamples."""
        sums = block[:, self._units].astype(np.float64) @ self._unit_sums
        values, is_drawn = self._aggregate(sums), sums[:, -1] > 0
        for name, compute in self._of_weights.items():
            values[name] = np.full(len(block), np.nan)
            values[name][is_drawn] = [compute(row.take(self._unit_of_item)) for row in block[is_drawn]]
        return np.where(is_drawn, np.mean([values[name] for name in self._members], axis=0), np.nan)

    def _aggregate(self, sums: Floats) -> dict[str, Floats]:
        *totals, count = sums.T
        return self._benchmark.aggregate(dict(zip(self._tallied, totals, strict=True)), count)


def _bound(compute: Callable[[Columns, Weights], float], columns: Columns) -> Callable[[_Draws], float]:
    if isinstance(compute, Prepared):
        prepared = compute.prepare(columns)
        return lambda weights: prepared(weights.astype(np.float64))
    return lambda weights: compute(columns, weights.astype(np.intp))


def _rows(columns: Columns, positions: Positions) -> Columns:
    return {name: column[positions] for name, column in columns.items()}


def _mean_under(block: _Draws, categories: Sequence[_Category]) -> Floats:
    figures = np.array([one.under(block) for one in categories]).reshape(-1, len(block))
    is_defined = np.isfinite(figures)
    return np.asarray(figures.sum(axis=0, where=is_defined) / is_defined.sum(axis=0))
