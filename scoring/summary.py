"""Metrics over a set of items, and over each category within it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from scoring.benchmark import Benchmark, Breakdown
from scoring.data import Gold
from scoring.item_scores import Floats, ItemScores

#: None stands for a metric that is undefined on these items.
Metrics = dict[str, float | None]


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
    tallies = benchmark.tallies(scores)
    breakdowns = {
        breakdown.name: {
            category: Slice(items=len(members), metrics=_metrics(benchmark, tallies, members))
            for category, members in groups.items()
        }
        for breakdown in benchmark.breakdowns
        if (groups := categorize(breakdown, gold, chosen))
    }
    sums = {name: float(total) for name, total in _sums(tallies, chosen).items()}
    return Summary(len(chosen), _metrics(benchmark, tallies, chosen), breakdowns, benchmark.confusion(sums))


def categorize(breakdown: Breakdown, gold: Gold, positions: Sequence[int]) -> dict[str, list[int]]:
    """The positions of each category's items, with the categories in alphabetical order."""
    groups = defaultdict(list)
    for position in positions:
        for category in breakdown.categories(gold.items[position]):
            groups[category].append(position)
    return dict(sorted(groups.items()))


def _sums(tallies: Mapping[str, Floats], positions: Sequence[int]) -> dict[str, Floats]:
    index = np.asarray(positions, dtype=np.intp)
    return {name: np.asarray(column[index].sum()) for name, column in tallies.items()}


def _metrics(benchmark: Benchmark, tallies: Mapping[str, Floats], positions: Sequence[int]) -> Metrics:
    with np.errstate(divide="ignore", invalid="ignore"):
        values = benchmark.aggregate(_sums(tallies, positions), np.asarray(float(len(positions))))
    return {name: float(value) if math.isfinite(value) else None for name, value in values.items()}
