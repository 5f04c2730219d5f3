"""Means of metrics, and of a metric over a breakdown's categories, for any benchmark.

A mean's name is its definition: `mean(precision,recall)`, or `mean(accuracy by language)`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from statistics import fmean
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.benchmark import Benchmark, Column, GradingContext
from scoring.data import Gold, Predictions
from scoring.errors import Problem, Refusal
from scoring.item_scores import Columns, Floats, ItemScores
from scoring.metric import Display, Mean, Metric

_NAME = re.compile(r"mean\((?P<metrics>.*?)(?: by (?P<over>.+))?\)")
_Figures = dict[str, float | None]
_Positions = NDArray[np.intp]
_Named = TypeVar("_Named")


def mean_name(mean: Mean) -> str:
    return f"mean({','.join(sorted(mean.metrics))}{f' by {mean.over}' if mean.over else ''})"


def parse_mean(name: str) -> Mean | None:
    if not (found := _NAME.fullmatch(name)):
        return None
    metrics = {one.strip() for one in found["metrics"].split(",")} - {""}
    return Mean(tuple(sorted(metrics)), (found["over"] or "").strip())


def find_metric(benchmark: Benchmark, name: str) -> Metric:
    """One of the benchmark's own, or a mean of those. Raises `Refusal`."""
    own = {one.name: one for one in benchmark.metrics}
    if name in own or not (mean := parse_mean(name)):
        return _choose(own, name, "metric")
    members = [_choose({n: one for n, one in own.items() if not one.mean}, n, "metric") for n in mean.metrics]
    if len(members) < (1 if mean.over else 2):
        raise Refusal(Problem("A mean needs two metrics or more, or a metric and a breakdown."))
    if conflict := direction_conflict({one.label: one for one in members}):
        raise Refusal(Problem(conflict, "Take metrics that point the same way."))
    *first, last = (one.label for one in members)
    label = f"Mean of {', '.join(first)} and {last}" if first else last
    if mean.over:
        breakdown = _choose({one.name: one for one in benchmark.breakdowns}, mean.over, "breakdown")
        label += f" averaged over {breakdown.label.lower()}"
    return Metric(
        mean_name(mean),
        label,
        mean=mean,
        higher_is_better=members[0].higher_is_better,
        display=common_display(benchmark.display_of(one.name) for one in members),
        needs_model=any(one.needs_model for one in members),
    )


def direction_conflict(by_label: Mapping[str, Metric]) -> str | None:
    """Why these have no mean."""
    labels = {one.higher_is_better: label for label, one in by_label.items()}
    if len(labels) < 2:
        return None
    return (
        f"Higher is better in {labels[True]} and lower in {labels[False]}, so their mean would say nothing."
    )


def common_display(displays: Iterable[Display]) -> Display:
    """How the mean of figures is shown. Where they differ, a percentage counts as its fraction."""
    first, *others = set(displays)
    return Display("number", 4) if others else first


def with_means(benchmark: Benchmark, names: Iterable[str]) -> Benchmark:
    """With a metric and a column for each name of a mean that it can give. Other names are passed over."""
    added = {}
    for name in filter(parse_mean, names):
        with suppress(Refusal):
            metric = find_metric(benchmark, name)
            if all(metric.name != one.name for one in benchmark.metrics):
                added[metric.name] = metric
    own: type = type(benchmark)
    return _class_with_means(own)(benchmark, list(added.values())) if added else benchmark


def average(figures: Sequence[float | None]) -> float | None:
    """Undefined if any is, so that no run gains by making its worst figure undefined."""
    defined = [one for one in figures if one is not None]
    return fmean(defined) if defined and len(defined) == len(figures) else None


def figures_with_means(
    benchmark: Benchmark,
    categories: Mapping[str, Mapping[str, _Positions]],
    measure: Callable[[_Positions], _Figures],
    items: _Positions,
    within: str = "",
) -> _Figures:
    """What `measure` gives on the items, and the means. They may be a category of the breakdown `within`."""
    figures = measure(items)
    for name, mean in declared_means(benchmark).items():
        cells = [figures]
        if mean.over not in {"", within}:
            groups = categories.get(mean.over, {}).values()
            shared = (np.intersect1d(group, items, assume_unique=True) for group in groups)
            cells = [measure(cell) for cell in shared if cell.size]
        figures[name] = average([cell.get(member) for cell in cells for member in mean.metrics])
    return figures


def declared_means(benchmark: Benchmark) -> dict[str, Mean]:
    return {one.name: one.mean for one in benchmark.metrics if one.mean}


def _choose(by_name: Mapping[str, _Named], name: str, what: str) -> _Named:
    if name not in by_name:
        fix = f"Choose from {', '.join(by_name)}." if by_name else "This benchmark has none."
        raise Refusal(Problem(f"There is no {what} {name!r}.", fix))
    return by_name[name]


class _WithMeans(Benchmark):
    """Goes before a benchmark's own class, which may override any of these, also with a property."""

    metrics: tuple[Metric, ...] = ()
    columns: tuple[Column, ...] = ()

    def __init__(self, inner: Benchmark, means: Sequence[Metric]) -> None:
        vars(self).update(vars(inner))
        self._inner = inner
        self.metrics = (*inner.metrics, *means)
        headings = {"": "Mean"} | {one.name: f"Mean over {one.label.lower()}" for one in inner.breakdowns}
        columns = (Column(one.name, headings[one.mean.over], one.name) for one in means if one.mean)
        self.columns = (*inner.columns, *columns)

    @property
    def signature(self) -> str:
        return self._inner.signature

    def grade(self, gold: Gold, predictions: Predictions, context: GradingContext) -> ItemScores:
        return self._inner.grade(gold, predictions, context)

    def tallies(self, scores: ItemScores) -> Columns:
        return self._inner.tallies(scores)

    def aggregate(self, sums: Columns, count: Floats) -> dict[str, Floats]:
        return self._inner.aggregate(sums, count)


@cache
def _class_with_means(own: type[Benchmark]) -> type[_WithMeans]:
    # Under the same name, as it grades the same, and so is as much a built-in benchmark.
    names = {"__module__": own.__module__, "__qualname__": own.__qualname__}
    return own if issubclass(own, _WithMeans) else type(own.__name__, (_WithMeans, own), names)
