"""How sure a score is, and which scores differ significantly."""

from scoring.statistics.bootstrap import Estimate, Replicates, resample
from scoring.statistics.comparison import Difference, Ordering, difference, order

__all__ = ["Difference", "Estimate", "Ordering", "Replicates", "difference", "order", "resample"]
