"""What organizers are told of a split as a whole. Each fact takes a pass over all its items."""

from collections.abc import Hashable

from django.db.models import Count, Max

from sciboard.competitions.gold import current_gold, gold_key
from sciboard.competitions.images import missing_image_warnings, missing_images
from sciboard.competitions.models import Split
from sciboard.web.caching import cached_by
from scoring.datasets.drafted import status_of
from scoring.drafting.records import Status

_CACHED_SPLITS = 256


@cached_by(gold_key, _CACHED_SPLITS)
def field_names(split: Split) -> frozenset[str]:
    """Those that any item has."""
    return frozenset(name for item in current_gold(split).items for name in item.fields)


@cached_by(gold_key, _CACHED_SPLITS)
def unconfirmed_count(split: Split) -> int:
    return sum(status_of(split.benchmark, item) == Status.DRAFTED for item in current_gold(split).items)


def images_key(split: Split) -> Hashable:
    """An image is only ever added."""
    return gold_key(split), *split.images.aggregate(Count("pk"), Max("pk")).values()


@cached_by(images_key, _CACHED_SPLITS)
def missing_image_count(split: Split) -> int:
    return len(missing_images(split))


@cached_by(images_key, _CACHED_SPLITS)
def image_warnings(split: Split) -> list[str]:
    return missing_image_warnings(split)
