"""What a metric declares: how it is computed from per-item statistics, which way is better, how it looks."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Literal, Protocol

import numpy as np

from scoring.item_scores import Columns, Floats, Weights

#: Further decimals of a score are the error of binary arithmetic: 0.8425 - 0.842 is 0.000500000000000056.
_EXACT_DECIMALS = 12
UNDEFINED = "undefined"
#: One wild prediction can give an error of thirty digits, which would stretch every table that shows it.
_EXPONENT_FROM = 1e9


def rounded_text(value: float, digits: int, scale: int = 1) -> str:
    """`scale` times the value, rounded as on paper: half up on the decimal value, and with no -0."""
    if abs(value) >= _EXPONENT_FROM:
        return f"{scale * value:.4e}"
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{scale * Decimal(repr(round(float(value), _EXACT_DECIMALS))):z.{digits}f}"


class Formats(Protocol):
    def format(self, value: float | None) -> str: ...


def written_score(value: float | None, shown_by: Formats) -> str:
    """Of a run that was scored, where a dash would say that it was not."""
    return UNDEFINED if value is None else shown_by.format(value)


@dataclass(frozen=True)
class Display:
    #: A fraction and a percentage are values from 0 to 1. A number has any scale.
    style: Literal["percent", "fraction", "number"]
    digits: int

    def format(self, value: float | None) -> str:
        scale = 100 if self.style == "percent" else 1
        return "–" if value is None else rounded_text(value, self.digits, scale)


@dataclass(frozen=True)
class Mean:
    """The unweighted mean of other metrics: over all items, or over the categories of a breakdown."""

    metrics: tuple[str, ...]
    #: The name of that breakdown.
    over: str = ""


@dataclass(frozen=True)
class FromSums:
    """A metric's function that needs only weighted sums, so that one matrix product serves all resamples."""

    #: Takes the sum of each statistic, and that of the weights. Element-wise over many sets of items.
    combine: Callable[[Columns, Floats], Floats]
    #: Further per-item numbers to sum, computed from the statistics.
    terms: Callable[[Columns], Columns] | None = None

    @classmethod
    def mean(cls, statistic: str) -> "FromSums":
        return cls(lambda sums, count: sums[statistic] / count)

    def __call__(self, columns: Columns, weights: Weights) -> float:
        summed = {**columns, **(self.terms(columns) if self.terms else {})}
        sums = {name: np.asarray(weights @ column) for name, column in summed.items()}
        return float(self.combine(sums, np.asarray(weights.sum(), dtype=np.float64)))


@dataclass(frozen=True)
class Prepared:
    """A metric's function with work that all resamples share, such as sorting."""

    #: Takes the statistics of one item or more, and gives the metric as a function of their weights.
    prepare: Callable[[Columns], Callable[[Floats], float]]

    def __call__(self, columns: Columns, weights: Weights) -> float:
        return self.prepare(columns)(weights.astype(np.float64))


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    _: KW_ONLY
    #: Takes the statistics of some items and their weights, and gives NaN where the metric is undefined.
    #: Without it, the benchmark's `aggregate` computes the metric.
    compute: Callable[[Columns, Weights], float] | None = None
    higher_is_better: bool = True
    #: Without it, the benchmark's `format` shows the metric.
    display: Formats | None = None
    #: Whether grading runs a neural model for it, as for BERTScore.
    needs_model: bool = False
    #: In place of `compute`.
    mean: Mean | None = None

    @property
    def label_with_direction(self) -> str:
        return self.label if self.higher_is_better else f"{self.label} (lower is better)"

    def format(self, value: float | None) -> str:
        return (self.display or Display("percent", 1)).format(value)

    def sort_key(self, value: float | None) -> float:
        """Lower for a better value, and highest for an undefined one."""
        if value is None or not math.isfinite(value):
            return math.inf
        return -value if self.higher_is_better else value
