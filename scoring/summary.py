"""Metrics over a set of items, and over each category within it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from scoring.benchmark import Benchmark, Breakdown
from scoring.data import Gold
from scoring.gold_cache import cached_for
from scoring.item_scores import Columns, Floats, ItemScores, Weights
from scoring.means import figures_with_means

#: None stands for a metric that is undefined on these items.
Metrics = dict[str, float | None]
Positions = NDArray[np.intp]


class Slice(TypedDict):
    items: int
    metrics: Metrics


@dataclass(frozen=True)
class Summary:
    items: int
    metrics: Metrics
    #: By breakdown, then by category. A breakdown whose field the gold lacks is left out.
    breakdowns: dict[str, dict[str, Slice]]
    confusion: dict[str, dict[str, float]] | None


def summarize(
    benchmark: Benchmark, gold: Gold, scores: ItemScores, positions: Sequence[int] | None = None
) -> Summary:
    """Aggregate over the items at `positions`, or over all of them."""
    chosen = range(len(gold.items)) if positions is None else positions
    tallies, index = benchmark.tallies(scores), np.asarray(chosen, dtype=np.intp)
    categories = {one.name: _cached_categories(one, gold, index) for one in benchmark.breakdowns}
    figures = partial(
        figures_with_means, benchmark, categories, partial(_metrics, benchmark, scores, tallies)
    )
    breakdowns = {
        name: {category: Slice(items=len(at), metrics=figures(at, name)) for category, at in groups.items()}
        for name, groups in categories.items()
        if groups
    }
    confusion = benchmark.confusion({name: float(column[index].sum()) for name, column in tallies.items()})
    return Summary(len(chosen), figures(index), breakdowns, confusion)


def categorize(breakdown: Breakdown, gold: Gold, positions: Sequence[int]) -> dict[str, list[int]]:
    """The positions of each category's items, with the categories in alphabetical order."""
    groups = defaultdict(list)
    for position in positions:
        for category in breakdown.categories(gold.items[position]):
            groups[category].append(position)
    return dict(sorted(groups.items()))


def _cached_categories(breakdown: Breakdown, gold: Gold, index: Positions) -> dict[str, Positions]:
    def compute() -> tuple[Breakdown, dict[str, Positions]]:
        groups = categorize(breakdown, gold, index.tolist())
        return breakdown, {name: np.array(members, dtype=np.intp) for name, members in groups.items()}

    # A breakdown may be unhashable. The entry holds it, so that no other one can get its id.
    return cached_for(gold, ("categories", id(breakdown), index.tobytes()), compute)[1]


def metric_values(
    benchmark: Benchmark,
    columns: Columns,
    sums: Columns,
    count: Floats,
    weightings: Iterable[Weights],
    known: Columns | None = None,
) -> dict[str, Floats]:
    """Every metric under each weighting of some items. Those of sums, or `known`, never read the weights."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {**(known or {}), **benchmark.aggregate(sums, count)}
        rest = {one.name: one.compute for one in benchmark.metrics if one.compute and one.name not in values}
        if not rest and not known:
            return values
        weightings = weightings if rest else ()
        table = [[one(columns, row) if row.size else np.nan for one in rest.values()] for row in weightings]
    values |= zip(rest, np.array(table, dtype=np.float64).T.reshape(len(rest), *count.shape), strict=True)
    return {one.name: values[one.name] for one in benchmark.metrics if one.name in values} | values


def _metrics(benchmark: Benchmark, scores: ItemScores, tallies: Columns, index: Positions) -> Metrics:
    count = np.asarray(float(len(index)))
    columns = {name: column[index] for name, column in scores.columns.items()}
    sums = {name: np.asarray(column[index].sum()) for name, column in tallies.items()}
    values = metric_values(benchmark, columns, sums, count, [np.ones_like(index)])
    return {name: float(value) if math.isfinite(value) else None for name, value in values.items()}
