"""How far people have checked a drafted split."""

from collections import Counter

from sciboard.competitions.gold import current_gold, gold_key
from sciboard.competitions.models import Split
from sciboard.web.caching import cached_by
from scoring.datasets.drafted import status_of
from scoring.drafting.records import Status

_CACHED_SPLITS = 256


@cached_by(gold_key, _CACHED_SPLITS)
def status_counts(split: Split) -> list[tuple[Status, int]]:
    """Empty for a split that was not drafted."""
    counts = Counter(status_of(split.benchmark, item) for item in current_gold(split).items)
    return [(status, counts[status]) for status in Status if counts[status]]
