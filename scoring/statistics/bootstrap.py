"""Each metric again on many resamples of a split's units.

Every run on the same items gets the same resamples, so comparing two runs is a subtraction.
"""

import hashlib
import io
import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from scoring.benchmark import Benchmark, Progress, no_progress
from scoring.data import Gold
from scoring.gold_cache import cached_for
from scoring.item_scores import Floats, ItemScores
from scoring.limits import MB
from scoring.metric import Prepared
from scoring.statistics.mean_replicates import mean_replicates
from scoring.summary import Positions, metric_values

# Stored replicates are paired with later ones, so neither these nor `_seed_of` may change.
RESAMPLES = 2000
#: Release 0.1.0 drew every split with it.
LEGACY_SEED = 20250731

_DRAWS_AT_A_TIME = 1 << 17
#: A matrix product reads all the statistics, for one resample as for many.
_FEWEST_ROWS = 16
_CACHED_DRAW_BYTES = 48 * MB
_PERCENTILES = (2.5, 97.5)

Interval = tuple[float, float]
#: A row for each resample, which says how often it drew each unit. The chance of 256 times is below 1e-500.
_Draws = NDArray[np.uint8]


@dataclass(frozen=True)
class Estimate:
    """A figure, and what it came to in each resample: NaN where it was undefined."""

    value: float
    replicates: Floats
    #: These two decide the draws. Only estimates that agree in both can be paired.
    units: int
    seed: int

    @property
    def interval(self) -> Interval | None:
        """The central 95% of the replicates."""
        defined = self.replicates[np.isfinite(self.replicates)]
        if not len(defined):
            return None
        low, high = np.percentile(defined, _PERCENTILES)
        # Rounded to the precision in which replicates are stored.
        return round(float(low), 7), round(float(high), 7)


@dataclass(frozen=True)
class Replicates:
    by_metric: Mapping[str, NDArray[np.float32]]
    units: int
    seed: int

    def estimate(self, metric: str, value: float) -> Estimate:
        return Estimate(value, self.by_metric[metric].astype(np.float64), self.units, self.seed)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        metrics, values = list(self.by_metric), list(self.by_metric.values())
        np.savez(buffer, metrics=metrics, values=values, units=self.units, seed=self.seed)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Replicates":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            by_metric = dict(zip(arrays["metrics"].tolist(), arrays["values"], strict=True))
            return cls(by_metric, int(arrays["units"]), int(arrays.get("seed", LEGACY_SEED)))


def resample(
    benchmark: Benchmark,
    gold: Gold,
    scores: ItemScores,
    positions: Sequence[int] | None = None,
    progress: Progress = no_progress,
    *,
    seed: int | None = None,
) -> Replicates:
    """Resample the units of the items at `positions`, or of all items. Their names give the default seed."""
    chosen = np.arange(len(gold.items)) if positions is None else np.asarray(positions, dtype=np.intp)
    names = tuple(benchmark.units(gold))
    unit_of_item, units, own_seed = cached_for(
        gold, ("units", names, chosen.tobytes()), partial(_numbered, names, chosen)
    )
    seed = own_seed if seed is None else seed
    tallies = benchmark.tallies(scores)
    summed = [*(column[chosen] for column in tallies.values()), np.ones(len(chosen))]
    unit_sums = np.stack([np.bincount(unit_of_item, column, units) for column in summed], axis=1)
    draws = partial(_times_drawn, units, seed, progress)
    columns = {name: column[chosen] for name, column in scores.columns.items()}
    prepared = {
        metric.name: metric.compute.prepare(columns)
        for metric in benchmark.metrics
        if isinstance(metric.compute, Prepared) and len(chosen)
    }
    # One pass serves both, since drawing costs more than either.
    products, table = [], []
    with np.errstate(divide="ignore", invalid="ignore"):
        for block in draws():
            products.append(block.astype(np.float64) @ unit_sums)
            for row in block if prepared else ():
                weights = row.take(unit_of_item).astype(np.float64)
                table.append([under(weights) for under in prepared.values()])
    *sums, count = np.concatenate(products).T

    known = dict(zip(prepared, np.array(table).T, strict=True))
    weightings = (row[unit_of_item].astype(np.intp) for block in draws() for row in block)
    by_name = dict(zip(tallies, sums, strict=True))
    metrics = metric_values(benchmark, columns, by_name, count, weightings, known)
    metrics |= mean_replicates(benchmark, gold, scores, chosen, unit_of_item, draws, metrics)
    return Replicates({name: one.astype(np.float32) for name, one in metrics.items()}, units, seed)


def _numbered(all_units: Sequence[str], chosen: Positions) -> tuple[Positions, int, int]:
    """The number of each chosen item's unit, how many units there are, and the seed that their names give."""
    # Numbered in sorted order, so that the order of the gold file changes nothing.
    numbers = {unit: number for number, unit in enumerate(sorted({all_units[at] for at in chosen}))}
    unit_of_item = np.array([numbers[all_units[at]] for at in chosen], dtype=np.intp)
    return unit_of_item, len(numbers), _seed_of(list(numbers))


def _seed_of(sorted_units: list[str]) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(sorted_units).encode()).digest()[:6])


def _times_drawn(units: int, seed: int, progress: Progress) -> Iterator[_Draws]:
    fits = RESAMPLES * units <= _CACHED_DRAW_BYTES
    done = 0
    for block in _cached_blocks(units, seed) if fits else _blocks(units, seed):
        yield block
        done += len(block)
        progress("Resampling", done, RESAMPLES)


def _size_of(blocks: Sequence[_Draws]) -> int:
    return max(RESAMPLES, sum(block.nbytes for block in blocks))


@cached(LRUCache(_CACHED_DRAW_BYTES, getsizeof=_size_of), lock=threading.Lock())
def _cached_blocks(units: int, seed: int) -> Sequence[_Draws]:
    return tuple(_blocks(units, seed))


def _blocks(units: int, seed: int) -> Iterator[_Draws]:
    # NumPy promises the same bits in every version for a bit generator, but not for `Generator.integers`.
    bits = np.random.PCG64(seed)
    rows = max(1, _DRAWS_AT_A_TIME // max(1, units))
    pieces = (_draw(bits, min(rows, RESAMPLES - start), units) for start in range(0, RESAMPLES, rows))
    while block := list(islice(pieces, max(1, _FEWEST_ROWS // rows))):
        yield np.concatenate(block)


def _draw(bits: np.random.PCG64, rows: int, units: int) -> _Draws:
    raw = bits.random_raw((rows, units))
    raw >>= 32
    raw *= units
    raw >>= 32
    drawn = raw.view(np.int64)
    drawn[1:] += np.arange(1, rows)[:, None] * units
    return np.bincount(drawn.ravel(), minlength=rows * units).reshape(rows, units).astype(np.uint8)
