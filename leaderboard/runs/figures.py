"""A run's stored figures, and its differences from others, laid out for tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from leaderboard.ranking import Row
from leaderboard.rules import SliceRule
from leaderboard.runs.lookup import ShownRun, reference_runs
from sciboard.submissions.models import Score
from scoring import Benchmark, Breakdown, Column, Metric
from scoring.statistics import Difference, difference

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Gap:
    """The difference between two scores. Only runs scored here on all items have a paired test."""

    first: float | None
    second: float | None
    test: Difference | None = None

    @property
    def value(self) -> float | None:
        return None if self.first is None or self.second is None else self.first - self.second


@dataclass(frozen=True)
class Category:
    name: str
    items: int
    figures: Sequence[Gap | str]


def paired_gap(first: ShownRun, second: ShownRun, metric: str) -> Gap:
    one, other = first.score.metrics.get(metric), second.score.metrics.get(metric)
    if one is None or other is None or first.is_sample or second.is_sample:
        return Gap(one, other)
    test = difference(first.replicates.estimate(metric, one), second.replicates.estimate(metric, other))
    return Gap(one, other, test)


def reference_gaps(run: ShownRun, metric: str) -> Iterator[tuple[Row, Gap]]:
    scored = reference_runs(beside=run)
    for row in run.board.references if run.board else ():
        if row.submission_id == run.submission.pk or row.values.get(metric) is None:
            continue
        reference = scored.get(row.evaluation_id)
        if reference is None:
            yield row, Gap(run.score.metrics.get(metric), row.values[metric])
        elif reference.grading == run.grading:
            yield row, paired_gap(run, reference, metric)


def metric_figures(benchmark: Benchmark, score: Score) -> list[tuple[Metric, float | None, object]]:
    """Each metric with its value and its interval."""
    return [
        (benchmark.metric_named(one.name), score.metrics.get(one.name), score.intervals.get(one.name))
        for one in benchmark.metrics
    ]


def metric_headings(benchmark: Benchmark) -> list[Column]:
    """One for each metric, under the board's group where it has one."""
    grouped = {one.metric: one for one in benchmark.columns if one.group and not one.within}
    return [grouped.get(one.name) or Column(one.name, one.label, one.name) for one in benchmark.metrics]


def breakdown_tables(
    benchmark: Benchmark, score: Score, rule: SliceRule
) -> list[tuple[Breakdown, list[Category]]]:
    """Each category's figure in every metric, as it is shown."""
    metrics = [benchmark.metric_named(one.name) for one in benchmark.metrics]
    return [
        (
            breakdown,
            [
                Category(name, items, list(map(Metric.format, metrics, figures)))
                for name, items, *figures in _rows(table)
            ],
        )
        for breakdown, table in _shown_tables(benchmark, score, [one.name for one in metrics], rule)
    ]


def category_gaps(
    benchmark: Benchmark, first: Score, second: Score, metric: str, rule: SliceRule
) -> Iterator[tuple[Breakdown, list[Category]]]:
    """Each category's one figure is the gap between the runs."""
    for breakdown, table in _shown_tables(benchmark, first, [metric], rule):
        both = table.join(_by_category(second, breakdown, [metric])[[metric]].add_prefix("second "))
        yield breakdown, [Category(name, items, [Gap(a, b)]) for name, items, a, b in _rows(both)]


def confusion_table(score: Score) -> tuple[list[Any], list[Any]] | None:
    """The predicted classes, then each gold class with its count for each of those."""
    import pandas as pd

    if not score.confusion:
        return None
    # PostgreSQL does not keep the order of an object's keys.
    counts = pd.DataFrame(score.confusion).T.sort_index()
    counts = counts.reindex(columns=[*counts.index, *counts.columns.difference(counts.index)]).fillna(0)
    return list(counts), [(gold, list(row.items())) for gold, row in counts.iterrows()]


def _shown_tables(
    benchmark: Benchmark, score: Score, metrics: list[str], rule: SliceRule
) -> Iterator[tuple[Breakdown, "DataFrame"]]:
    for breakdown in benchmark.breakdowns:
        table = _by_category(score, breakdown, metrics)
        table = table.loc[[rule.allows(breakdown.name, items) for items in table["items"]]]
        if not table.empty:
            yield breakdown, table


def _by_category(score: Score, breakdown: Breakdown, metrics: list[str]) -> "DataFrame":
    import pandas as pd

    stored = score.breakdowns.get(breakdown.name, {})
    rows = [[one["items"], *map(one["metrics"].get, metrics)] for one in stored.values()]
    return pd.DataFrame(rows, index=list(stored), columns=["items", *metrics], dtype=object).sort_index()


def _rows(table: "DataFrame") -> Iterable[tuple[Any, ...]]:
    """With None, and not NaN, for a missing figure."""
    return table.astype(object).where(table.notna(), None).itertuples(name=None)
