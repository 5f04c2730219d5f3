"""How a split's items and images are distributed over its categories."""

from collections.abc import Mapping, Sequence
from typing import Any

from sciboard.competitions.parts import Positions


def distribution(categories: Mapping[str, Positions], images: Sequence[Sequence[str]]) -> list[Any]:
    """Each category's `name`, `items`, `images` and `percent` of all items. `images` has each item's."""
    import pandas as pd

    positions = pd.Series(dict(categories), name="position").explode().rename_axis("name").reset_index()
    table = positions.join(pd.Series(list(images), name="image", dtype=object).explode(), on="position")
    counts = table.groupby("name", sort=False).agg(items=("position", "nunique"), images=("image", "nunique"))
    return counts.assign(percent=100 * counts["items"] / len(images)).reset_index().to_dict("records")
