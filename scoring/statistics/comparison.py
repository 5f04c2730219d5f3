"""Paired tests between runs on the same items.

Each pair's difference is divided by its bootstrap standard error, and compared with the largest such ratio
that chance gives among all the pairs in a resample (Westfall and Young's max-T). So the 5% risk of a false
alarm is for the whole table, and not for each pair.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.item_scores import Floats
from scoring.statistics.bootstrap import Estimate, Interval

ALPHA = 0.05
#: With fewer, even a win on every unit happens by chance more often than `ALPHA`.
_FEWEST_UNITS = 6
#: Differences below this are rounding. Accuracies move in steps, so exact ties are common and must count.
_TOLERANCE = 5e-7


@dataclass(frozen=True)
class Difference:
    value: float
    interval: Interval | None
    p_value: float

    @property
    def is_real(self) -> bool:
        return self.p_value <= ALPHA


@dataclass(frozen=True)
class Ordering:
    """What can be said of the true order of some runs. Everything is in the order that they were given."""

    #: For each pair, corrected for the number of pairs.
    p_values: Floats
    #: The best and the worst rank that each run may truly have.
    rank_ranges: list[tuple[int, int]]
    #: Numbered from 1. Every run of a group is significantly better than every run of a later group.
    groups: list[int]


def difference(first: Estimate, second: Estimate) -> Difference:
    """The first less the second, as the only comparison being made."""
    gap = replace(first, value=first.value - second.value, replicates=first.replicates - second.replicates)
    return Difference(gap.value, gap.interval, float(order([first, second]).p_values[0, 1]))


def order(estimates: Sequence[Estimate], *, higher_is_better: bool = True) -> Ordering:
    if len({(estimate.units, estimate.seed) for estimate in estimates}) > 1:
        raise ValueError("These runs were resampled with different draws, so they cannot be paired.")
    values = np.array([estimate.value for estimate in estimates]) * (1 if higher_is_better else -1)
    p_values = _corrected_p_values(estimates, values)
    beats = (p_values <= ALPHA) & (values[:, None] > values)
    best, worst = 1 + beats.sum(axis=0), len(values) - beats.sum(axis=1)

    by_value = np.argsort(-values, kind="stable")
    in_order = beats[np.ix_(by_value, by_value)]
    groups = np.empty(len(values), dtype=int)
    groups[by_value] = np.cumsum([in_order[:place, place:].all() for place in range(len(values))])
    return Ordering(p_values, list(zip(best.tolist(), worst.tolist(), strict=True)), groups.tolist())


def _corrected_p_values(estimates: Sequence[Estimate], values: Floats) -> Floats:
    p_values = np.ones((len(values), len(values)))
    if len(values) < 2 or estimates[0].units < _FEWEST_UNITS:
        return p_values
    noise = np.stack([estimate.replicates - estimate.value for estimate in estimates])
    noise[~np.isfinite(noise)] = 0
    errors, largest = [], []
    # A run at a time against the later ones: all pairs of 50 runs at once would take 60 MB.
    for run in range(len(values) - 1):
        pair_noise = np.abs(noise[run] - noise[run + 1 :])
        errors.append(np.sqrt(np.mean(pair_noise**2, axis=1)).clip(min=_TOLERANCE))
        largest.append((pair_noise / errors[-1][:, None]).max(axis=0))
    largest_by_chance = np.sort(np.max(largest, axis=0))
    first, second = np.triu_indices(len(values), k=1)
    observed = (np.abs(values[first] - values[second]) - _TOLERANCE) / np.concatenate(errors)
    as_large = len(largest_by_chance) - np.searchsorted(largest_by_chance, observed)
    p_values[first, second] = p_values[second, first] = (as_large + 1) / (len(largest_by_chance) + 1)
    return p_values
