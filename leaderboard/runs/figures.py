"""A run's stored figures, and its differences from others, laid out for tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from leaderboard.ranking import Row
from leaderboard.rules import SliceRule
from leaderboard.runs.lookup import ShownRun, run_of_row
from sciboard.submissions.models import Score
from scoring import Benchmark, Breakdown, Column, Metric
from scoring.statistics import Difference, difference
from scoring.summary import Slice


@dataclass(frozen=True)
class Gap:
    """One figure less another. Only two runs that were scored here on all items have a paired test."""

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
    figures: Sequence[Gap | float | None]


def paired_gap(first: ShownRun, second: ShownRun, metric: str) -> Gap:
    one, other = first.score.metrics.get(metric), second.score.metrics.get(metric)
    if one is None or other is None or first.is_sample or second.is_sample:
        return Gap(one, other)
    test = difference(first.replicates.estimate(metric, one), second.replicates.estimate(metric, other))
    return Gap(one, other, test)


def reference_gaps(run: ShownRun, metric: str) -> Iterator[tuple[Row, Gap]]:
    for row in run.board.references if run.board else ():
        if row.submission_id == run.submission.pk or row.values.get(metric) is None:
            continue
        reference = run_of_row(row, beside=run)
        if reference is None:
            yield row, Gap(run.score.metrics.get(metric), row.values[metric])
        elif reference.grading == run.grading:
            yield row, paired_gap(run, reference, metric)


def metric_figures(benchmark: Benchmark, score: Score) -> list[tuple[Metric, float | None, object]]:
    """Each metric with its value and its interval."""
    return [(one, score.metrics.get(one.name), score.intervals.get(one.name)) for one in benchmark.metrics]


def metric_headings(benchmark: Benchmark) -> list[Column]:
    """One for each metric, under the board's group where it has one."""
    grouped = {one.metric: one for one in benchmark.columns if one.group and not one.within}
    return [grouped.get(one.name) or Column(one.name, one.label, one.name) for one in benchmark.metrics]


def breakdown_tables(
    benchmark: Benchmark, score: Score, rule: SliceRule
) -> list[tuple[Breakdown, list[Category]]]:
    """Each category's figure in every metric."""
    return [
        (
            breakdown,
            [
                Category(name, one["items"], [one["metrics"].get(each.name) for each in benchmark.metrics])
                for name, one in slices.items()
            ],
        )
        for breakdown, slices in _shown_slices(benchmark, score, rule)
    ]


def category_gaps(
    benchmark: Benchmark, first: Score, second: Score, metric: str, rule: SliceRule
) -> list[tuple[Breakdown, list[Category]]]:
    """Each category's one figure is the gap between the runs."""

    def gap(breakdown: Breakdown, name: str) -> Gap:
        slices = (score.breakdowns.get(breakdown.name, {}).get(name) for score in (first, second))
        one, other = (found["metrics"].get(metric) if found else None for found in slices)
        return Gap(one, other)

    return [
        (breakdown, [Category(name, one["items"], [gap(breakdown, name)]) for name, one in slices.items()])
        for breakdown, slices in _shown_slices(benchmark, first, rule)
    ]


def confusion_table(score: Score) -> tuple[list[str], list[tuple[str, list[tuple[float, bool]]]]] | None:
    """The predicted classes, then each gold class with its counts and whether each is of right answers."""
    if not score.confusion:
        return None
    # PostgreSQL does not keep the order of an object's keys.
    golds = sorted(score.confusion)
    said = golds + sorted({name for row in score.confusion.values() for name in row}.difference(golds))
    return said, [
        (gold, [(score.confusion[gold].get(one, 0), one == gold) for one in said]) for gold in golds
    ]


def _shown_slices(
    benchmark: Benchmark, score: Score, rule: SliceRule
) -> Iterator[tuple[Breakdown, dict[str, Slice]]]:
    for breakdown in benchmark.breakdowns:
        stored = sorted(score.breakdowns.get(breakdown.name, {}).items())
        if shown := {name: one for name, one in stored if rule.allows(breakdown.name, one["items"])}:
            yield breakdown, shown
