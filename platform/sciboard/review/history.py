"""The items of a split as they were in the versions that it has published."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from sciboard.competitions.gold import items_by_id
from sciboard.competitions.models import GoldVersion, Split
from sciboard.submissions.models import Correction
from sciboard.web.caching import cached_by
from scoring import Item

_CACHED_ITEMS = 20_000


class PublishedVersions:
    """A version is large, so it is read only when needed, and only the wanted items are cached."""

    def __init__(self, split: Split, wanted: Sequence[tuple[str, datetime]]) -> None:
        """`wanted` has each item id and time that `since` may be asked for."""
        corrections = Correction.objects.filter(published__split=split).select_related("published")
        self._corrections = [
            (correction, frozenset(item_id for item_id, at in wanted if at <= correction.at))
            for correction in corrections.order_by("-pk")
        ]

    def since(self, at: datetime, item_id: str) -> Iterator[tuple[GoldVersion, Item | None]]:
        """The latest first."""
        for correction, item_ids in self._corrections:
            if at <= correction.at:
                yield correction.published, _some_items(correction.published, item_ids).get(item_id)


@cached_by(lambda version, item_ids: (version.items_file, item_ids), _CACHED_ITEMS, lambda one: len(one) + 10)
def _some_items(version: GoldVersion, item_ids: frozenset[str]) -> dict[str, Item]:
    items = items_by_id(version)
    return {item_id: items[item_id] for item_id in item_ids if item_id in items}
