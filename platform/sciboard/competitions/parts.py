"""The secret order of a split's items, and the public and private parts that follow from it."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from sciboard.competitions.gold import current_gold, gold_key, load_gold
from sciboard.competitions.models import GoldVersion, Part, Phase, Split
from sciboard.web.caching import MEGABYTE, cached_by
from scoring import Breakdown, Gold, Item
from scoring.data import sorted_ids
from scoring.summary import categorize

Positions = NDArray[np.intp]


def items_as_given_out(split: Split) -> list[Item]:
    items = current_gold(split).items
    return [items[position] for position in positions_as_given_out(split).tolist()]


@cached_by(
    lambda split: (gold_key(split), split.seed, split.gold_is_public),
    8 * MEGABYTE,
    lambda found: found.nbytes,
)
def positions_as_given_out(split: Split) -> Positions:
    """Shuffled while gold is hidden, since the order of a file can tell the answers."""
    ids = current_gold(split).ids
    if split.benchmark.reads_lines:
        # The order of the lines of a team's file. It follows from the ids, which teams see anyway.
        places = {item_id: at for at, item_id in enumerate(ids)}
        return np.array([places[item_id] for item_id in sorted_ids(ids)], dtype=np.intp)
    if split.gold_is_public:
        return np.arange(len(ids))
    return np.array(sorted(range(len(ids)), key=lambda at: _lot(split, "order", ids[at])), dtype=np.intp)


def positions_in(part: Part, phase: Phase, gold: Gold) -> list[int]:
    """Where in `gold` the part's items are. The items of one unit are on the same side."""
    if part == Part.ALL:
        return list(range(len(gold.items)))
    # Drawn on the first version, so that no correction moves an item to the other side.
    cutoff = _last_public_lot(phase, phase.split.gold_versions.get(number=1))
    return [
        position
        for position, unit in enumerate(phase.benchmark.units(gold))
        if (_lot(phase.split, "part", unit) <= cutoff) == (part == Part.PUBLIC)
    ]


def _part_key(part: Part, phase: Phase) -> tuple[object, ...]:
    return gold_key(phase.split), phase.split.seed, phase.public_percent, part


@cached_by(_part_key, 8 * MEGABYTE, lambda found: found.nbytes)
def current_positions_in(part: Part, phase: Phase) -> Positions:
    return np.array(positions_in(part, phase, current_gold(phase.split)), dtype=np.intp)


@cached_by(lambda phase, part, breakdown: (_part_key(part, phase), breakdown.name), 1024)
def category_sizes(phase: Phase, part: Part, breakdown: Breakdown) -> tuple[int, tuple[int, ...]]:
    """How many items the part has, and how many each of its categories. Every view of a board asks."""
    gold = current_gold(phase.split)
    positions = current_positions_in(part, phase).tolist()
    return len(positions), tuple(map(len, categorize(breakdown, gold, positions).values()))


@cached_by(lambda phase, first: (first.items_file, phase.split.seed, phase.public_percent), 1024)
def _last_public_lot(phase: Phase, first: GoldVersion) -> bytes:
    lots = sorted({_lot(phase.split, "part", unit) for unit in phase.benchmark.units(load_gold(first))})
    public_count = round(len(lots) * (phase.public_percent or 0) / 100)
    return lots[max(1, min(public_count, len(lots) - 1)) - 1]


def _lot(split: Split, purpose: str, name: str) -> bytes:
    return hashlib.blake2b(
        name.encode(), key=split.seed.encode(), person=purpose.encode(), digest_size=16
    ).digest()
