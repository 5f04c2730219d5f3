"""Each metric again on many resamples of a split's units.

Every run on the same items gets the same resamples, so comparing two runs is a subtraction.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.benchmark import Benchmark, Progress, no_progress
from scoring.data import Gold
from scoring.item_scores import Floats, ItemScores

# Stored replicates are paired with later ones, so neither of these may change.
RESAMPLES = 2000
_SEED = 20250731

_DRAWS_AT_A_TIME = 1 << 17
_PERCENTILES = (2.5, 97.5)

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A figure, and what it came to in each resample: NaN where it was undefined."""

    value: float
    replicates: Floats
    units: int

    @property
    def interval(self) -> Interval | None:
        """The central 95% of the replicates."""
        defined = self.replicates[np.isfinite(self.replicates)]
        if not len(defined):
            return None
        low, high = np.percentile(defined, _PERCENTILES)
        # Rounded to the precision in which replicates are kept.
        return round(float(low), 7), round(float(high), 7)


@dataclass(frozen=True)
class Replicates:
    by_metric: Mapping[str, NDArray[np.float32]]
    units: int

    def estimate(self, metric: str, value: float) -> Estimate:
        return Estimate(value, self.by_metric[metric].astype(np.float64), self.units)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, metrics=list(self.by_metric), values=list(self.by_metric.values()), units=self.units)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Replicates":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(
                dict(zip(arrays["metrics"].tolist(), arrays["values"], strict=True)), int(arrays["units"])
            )


def resample(
    benchmark: Benchmark,
    gold: Gold,
    scores: ItemScores,
    positions: Sequence[int] | None = None,
    progress: Progress = no_progress,
) -> Replicates:
    """Resample the units of the items at `positions`, or of all items."""
    chosen = np.arange(len(gold.items)) if positions is None else np.asarray(positions, dtype=np.intp)
    all_units = benchmark.units(gold)
    # Numbered in sorted order, so that the order of the gold file changes nothing.
    numbers = {unit: number for number, unit in enumerate(sorted({all_units[at] for at in chosen}))}
    unit_of_item = np.array([numbers[all_units[at]] for at in chosen], dtype=np.intp)
    tallies = benchmark.tallies(scores)
    columns = [*(column[chosen] for column in tallies.values()), np.ones(len(chosen))]
    unit_sums = np.stack([np.bincount(unit_of_item, column, len(numbers)) for column in columns], axis=1)

    blocks: list[Floats] = []
    for weights in _times_drawn(len(numbers)):
        blocks.append(weights @ unit_sums)
        progress("Resampling", len(blocks) * len(weights), RESAMPLES)
    *sums, count = np.concatenate(blocks).T
    with np.errstate(divide="ignore", invalid="ignore"):
        metrics = benchmark.aggregate(dict(zip(tallies, sums, strict=True)), count)
    return Replicates({name: values.astype(np.float32) for name, values in metrics.items()}, len(numbers))


def _times_drawn(units: int) -> Iterator[Floats]:
    """Blocks of rows, one row for each resample, that say how often it drew each unit."""
    # NumPy promises the same bits in every version for a bit generator, but not for `Generator.integers`.
    bits = np.random.PCG64(_SEED)
    rows_in_a_block = max(1, _DRAWS_AT_A_TIME // max(1, units))
    for start in range(0, RESAMPLES, rows_in_a_block):
        rows = min(rows_in_a_block, RESAMPLES - start)
        drawn = (((bits.random_raw((rows, units)) >> 32) * units) >> 32).view(np.int64)
        drawn += np.arange(rows)[:, None] * units
        yield np.bincount(drawn.ravel(), minlength=rows * units).reshape(rows, units).astype(np.float64)
