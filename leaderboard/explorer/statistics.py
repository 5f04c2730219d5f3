"""How a split's items and images are distributed over its categories."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from leaderboard.explorer.catalogue import Facet, catalogue_key, catalogue_shown_to
from sciboard.accounts.models import Viewer
from sciboard.competitions.contents import images_key
from sciboard.competitions.gold import CACHED_VERSIONS
from sciboard.competitions.models import Split
from sciboard.competitions.parts import Positions
from sciboard.competitions.rules import can_view_gold
from sciboard.web.caching import cached_by


@dataclass(frozen=True)
class Statistics:
    items: int
    images: int
    #: Named by an item, but never uploaded. No other count includes them.
    missing_images: int
    mean_question_words: float
    distributions: list[tuple[Facet, list[Any]]]


def _key(viewer: Viewer, split: Split) -> Hashable:
    return catalogue_key(split, can_view_gold(viewer, split)), images_key(split)


@cached_by(_key, CACHED_VERSIONS)
def statistics_shown_to(viewer: Viewer, split: Split) -> Statistics:
    catalogue = catalogue_shown_to(viewer, split)
    named, stored = set[str]().union(*catalogue.images), set(split.images.values_list("name", flat=True))
    images = [[name for name in names if name in stored] for names in catalogue.images]
    return Statistics(
        items=len(images),
        images=len(named & stored),
        missing_images=len(named - stored),
        mean_question_words=catalogue.mean_question_words,
        distributions=[(facet, _distribution(facet.groups, images)) for facet in catalogue.facets],
    )


def _distribution(categories: Mapping[str, Positions], images: Sequence[Sequence[str]]) -> list[Any]:
    """Each category's `name`, `items`, `images` and `percent` of all items. `images` has each item's."""
    import pandas as pd

    positions = pd.Series(dict(categories), name="position").explode().rename_axis("name").reset_index()
    table = positions.join(pd.Series(list(images), name="image", dtype=object).explode(), on="position")
    counts = table.groupby("name", sort=False).agg(items=("position", "nunique"), images=("image", "nunique"))
    return counts.assign(percent=100 * counts["items"] / len(images)).reset_index().to_dict("records")
