"""The accuracy that people would give a run, from automatic verdicts and a random sample that they judged.

The estimate is that of prediction-powered inference (Angelopoulos et al., 2023). Its usual normal interval
has no width while the sample shows no error, so this is the score interval for paired proportions
(Tango, 1998). It is about the run's own items, and closes as the sample nears all of them.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import NamedTuple

from scoring.statistics.bootstrap import Interval

_Z = NormalDist().inv_cdf(0.975)


class SampledItem(NamedTuple):
    """Verdicts on a run's answer: 1 for right and 0 for wrong, or the mean of its repeats."""

    automatic: float
    #: The least and the most that people's can be. They differ where people have skipped it.
    least: float
    most: float


@dataclass(frozen=True)
class CorrectedAccuracy:
    value: float
    #: 95%, whatever the skipped answers turn out to be.
    interval: Interval
    #: The items that people have judged.
    judged: int


def corrected_accuracy(
    sample: Sequence[SampledItem], *, accepted: float, answered: int, items: int
) -> CorrectedAccuracy | None:
    """None until an item is judged.

    `accepted` is the sum of the automatic verdicts. The sample is drawn without replacement from the
    `answered` items, and the rest of the `items` are wrong.
    """
    errors = [one.least - one.automatic for one in sample if one.least == one.most]
    if not errors:
        return None
    certain = sum(one.least for one in sample)
    possible = sum(one.most for one in sample) + answered - len(sample)
    ends = (
        accepted - _highest_total([one.automatic - one.least for one in sample], answered),
        accepted + _highest_total([one.most - one.automatic for one in sample], answered),
    )
    low, high = (min(max(end, certain), possible) for end in ends)
    right = min(max(accepted + answered * fmean(errors), low), high)
    return CorrectedAccuracy(right / items, (low / items, high / items), len(errors))


def _highest_total(errors: Sequence[float], population: int) -> int:
    """The interval's upper end for the sum of all the population's errors, rounded up to a whole item."""
    size = len(errors)
    gained, lost = sum(max(error, 0) for error in errors), sum(max(-error, 0) for error in errors)
    unsampled_share = (population - size) / max(population - 1, 1)

    def is_too_high(total: int) -> bool:
        mean = total / population
        # The likeliest share of negative errors, given this mean, is the root of a quadratic.
        linear = (2 * size - gained + lost) * mean - gained - lost
        negative = (math.sqrt(max(linear**2 + 8 * size * lost * mean * (1 - mean), 0)) - linear) / (4 * size)
        variance = max(2 * negative + mean * (1 - mean), 0) * unsampled_share / size
        return mean - (gained - lost) / size > _Z * math.sqrt(variance)

    totals = range(-population, population)
    return totals.start + bisect_left(totals, True, key=is_too_high)
