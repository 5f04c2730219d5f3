"""The two orders in which a study of answers takes items.

Both order whole items. Answer by answer, one run's would come in a block: that would tell whose they are,
and a study that is left unfinished would lift that run alone.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from sciboard.studies.choosing import sampling_key

Thing = TypeVar("Thing")


class Standing(NamedTuple):
    #: In items.
    right: float
    #: The run's undecided answers, by item id.
    undecided: Mapping[str, Sequence[str]]


def drawn_at_random(item_ids: Iterable[str], seed: int) -> list[str]:
    """Every beginning of it is a simple random sample."""
    return sorted(item_ids, key=lambda item_id: sampling_key(seed, item_id))


def most_decisive_first(standings: Sequence[Standing]) -> list[str]:
    """Two neighbours in the ranking give 1 / (1 + their gap) to each item that could move them apart."""
    points: dict[str, float] = defaultdict(float)
    for lower, higher in pairwise(sorted(standings, key=lambda one: one.right)):
        for item_id in {*lower.undecided, *higher.undecided}:
            if sorted(lower.undecided.get(item_id, ())) != sorted(higher.undecided.get(item_id, ())):
                points[item_id] += 1 / (1 + higher.right - lower.right)
    # Not by the seed: a later random sample must not depend on what people have judged here.
    item_ids = shuffled({item_id for one in standings for item_id in one.undecided})
    return sorted(item_ids, key=lambda item_id: -points[item_id])


def shuffled(things: Iterable[Thing]) -> list[Thing]:
    return sorted(things, key=lambda _: secrets.randbits(64))
