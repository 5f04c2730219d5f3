"""What `competitions/item.html` shows of an item: its declared inputs, and never its gold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sciboard.competitions.inputs import without_gold
from sciboard.competitions.models import Image, Split
from scoring import Benchmark, Item, ItemView
from scoring.datasets import image_names


@dataclass(frozen=True)
class ItemDisplay:
    id: str
    view: ItemView
    #: In the item's order, with None for one that was never uploaded.
    images: list[Image | None]
    benchmark: Benchmark
    inputs: Mapping[str, Any]


def item_displays(split: Split, items: Sequence[Item]) -> list[ItemDisplay]:
    """Each is the template's `item`. The page also includes `competitions/item_head.html` in its head."""
    inputs = [without_gold(split, item) for item in items]
    names = {item.id: image_names(split.benchmark, item) for item in inputs}
    wanted = {name for of_item in names.values() for name in of_item}
    stored = {image.name: image for image in split.images.filter(name__in=wanted)}
    return [
        ItemDisplay(
            item.id,
            _view(split, item),
            [stored.get(name) for name in names[item.id]],
            split.benchmark,
            item.fields,
        )
        for item in inputs
    ]


def _view(split: Split, item: Item) -> ItemView:
    """Made-up items are not the work of the benchmark's authors."""
    view = split.benchmark.view(item.fields)
    if split.track.competition.is_sample:
        return replace(view, credit="Made-up sample", credit_url="", licence="", licence_url="")
    return view
