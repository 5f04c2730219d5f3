"""Correlations under many weightings of the same items, with SciPy's values. NaN where a side is constant."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scoring.item_scores import Floats

#: A variance below this share of the sum of squares is what rounding leaves of none.
_ROUNDING = 1e-12


def pearson(first: Floats, second: Floats) -> Callable[[Floats], float]:
    # Centred, or the sums of squares of large values would lose their digits.
    x, y = (values - np.median(values) for values in (first, second))
    terms = np.array([np.ones_like(x), x, y, x * x, y * y, x * y])

    def under(weights: Floats) -> float:
        count, sum_x, sum_y, xx, yy, xy = terms @ weights
        spread_x, spread_y = xx - sum_x**2 / count, yy - sum_y**2 / count
        if spread_x <= _ROUNDING * xx or spread_y <= _ROUNDING * yy:
            return np.nan
        return float(np.clip((xy - sum_x * sum_y / count) / np.sqrt(spread_x * spread_y), -1, 1))

    return under


def spearman(first: Floats, second: Floats) -> Callable[[Floats], float]:
    """The values are sorted once. Under any weights, a rank is then a running total."""
    places = [np.unique(values, return_inverse=True)[1] for values in (first, second)]

    def under(weights: Floats) -> float:
        (x, xx), (y, yy) = (_centred_ranks(place, weights) for place in places)
        x *= weights
        return float(x @ y / np.sqrt(xx * yy))

    return under


def _centred_ranks(places: NDArray[np.intp], weights: Floats) -> tuple[Floats, float]:
    """Twice each item's distance from the mean rank, with ties sharing theirs, and the sum of the squares."""
    counts = np.bincount(places, weights).astype(float, copy=False)
    ranks = np.cumsum(counts)
    total = ranks[-1]
    ranks *= 2
    ranks -= counts
    ranks -= total
    counts *= ranks
    return ranks.take(places), counts @ ranks
