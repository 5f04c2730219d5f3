"""The secret order of a split's items, and the public and private parts that follow from it."""

import hashlib
import threading

from cachetools import LRUCache, cached

from sciboard.competitions.gold import current_gold, current_version, load_gold
from sciboard.competitions.models import Part, Phase, Split
from scoring import Breakdown, Gold, Item
from scoring.summary import categorize


def items_as_given_out(split: Split) -> list[Item]:
    """Shuffled while gold is hidden, since the order of a file can tell the answers."""
    items = list(current_gold(split).items)
    if not split.gold_is_public:
        items.sort(key=lambda item: _lot(split, "order", item.id))
    return items


def positions_in(part: Part, phase: Phase, gold: Gold) -> list[int]:
    """Where in `gold` the part's items are. The items of one unit are on the same side."""
    if part == Part.ALL:
        return list(range(len(gold.items)))
    cutoff = _last_public_lot(phase)
    return [
        position
        for position, unit in enumerate(phase.benchmark.units(gold))
        if (_lot(phase.split, "part", unit) <= cutoff) == (part == Part.PUBLIC)
    ]


def _sizes_key(phase: Phase, part: Part, breakdown: Breakdown) -> tuple[object, ...]:
    return current_version(phase.split).items_file, phase.public_percent, part, breakdown.name


@cached(LRUCache(maxsize=1024), key=_sizes_key, lock=threading.Lock())
def category_sizes(phase: Phase, part: Part, breakdown: Breakdown) -> tuple[int, tuple[int, ...]]:
    """How many items the part has, and how many each of its categories. Every view of a board asks."""
    gold = current_gold(phase.split)
    positions = positions_in(part, phase, gold)
    return len(positions), tuple(map(len, categorize(breakdown, gold, positions).values()))


def _last_public_lot(phase: Phase) -> bytes:
    # Drawn on the first version, so that no correction moves an item to the other side.
    first = load_gold(phase.split.gold_versions.get(number=1))
    lots = sorted({_lot(phase.split, "part", unit) for unit in phase.benchmark.units(first)})
    public_count = round(len(lots) * (phase.public_percent or 0) / 100)
    return lots[max(1, min(public_count, len(lots) - 1)) - 1]


def _lot(split: Split, purpose: str, name: str) -> bytes:
    return hashlib.blake2b(
        name.encode(), key=split.seed.encode(), person=purpose.encode(), digest_size=16
    ).digest()
