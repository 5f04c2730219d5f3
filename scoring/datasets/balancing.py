"""Assigning groups of items to parts, so that each part has its size and the whole's mix of types.

All arithmetic is on integers and all chance comes from a hash, so a seed gives the same on every machine.
"""

import hashlib
from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]

#: Shares are in these units.
WHOLE = 100_000
#: Just under a point, so that no rounding puts a result beyond it.
_TOLERANCE = 980
#: What a deviation costs within the tolerance, and what it costs in addition beyond it.
_SIZE_WEIGHTS, _COMMON_WEIGHTS, _RARE_WEIGHTS = (100, 10**11), (1, 10**8), (1, 10**4)
_CANDIDATES = 40
_ROUNDS = 60
_STARTS = 6


def lot(seed: int, *names: object) -> bytes:
    return hashlib.blake2b(ascii((seed, *names)).encode(), digest_size=16).digest()


def assign_groups(groups: Counts, shares: Sequence[int], is_common: Sequence[bool], seed: int) -> list[int]:
    """Each group's part. A row of `groups` is its size, then its items of each type. No part stays empty.

    Equal rows are interchangeable, so the caller shuffles them.
    """
    kinds, kind_of = np.unique(groups, axis=0, return_inverse=True)
    balance = _Balance(kinds, groups.sum(axis=0), shares, is_common)
    tries = []
    for start in range(_STARTS):
        order = sorted(range(len(kinds)), key=lambda kind: lot(seed, start, kind))
        held = balance.improved(_in_turns(kinds[:, 0], np.bincount(kind_of.ravel()), order, shares), order)
        tries.append(held)
        if balance.is_met(held):
            break
    best = min(tries, key=balance.cost)
    places = [iter(np.repeat(np.arange(len(shares)), column).tolist()) for column in best.T]
    return [next(places[kind]) for kind in kind_of.ravel().tolist()]


def _in_turns(sizes: Counts, numbers: Counts, order: Sequence[int], shares: Sequence[int]) -> Counts:
    """How many groups of each kind each part holds, if each goes to the part that is furthest behind."""
    held = np.zeros((len(shares), len(sizes)), dtype=np.int64)
    behind = [0] * len(shares)
    for kind in order:
        size = int(sizes[kind])
        for _ in range(numbers[kind]):
            behind = [lack + share * size for lack, share in zip(behind, shares, strict=True)]
            part = behind.index(max(behind))
            behind[part] -= WHOLE * size
            held[part, kind] += 1
    for empty in np.flatnonzero(~held.any(axis=1)):
        fullest = held.sum(axis=1).argmax()
        smallest = np.flatnonzero(held[fullest])[0]
        held[fullest, smallest] -= 1
        held[empty, smallest] += 1
    return held


class _Balance:
    def __init__(
        self, kinds: Counts, whole: Counts, shares: Sequence[int], is_common: Sequence[bool]
    ) -> None:
        #: The last row stands for no group, which makes a move one kind of exchange.
        self.kinds = np.vstack([kinds, np.zeros_like(whole)])
        self.total = whole[0]
        self.targets = np.array([[share, *(WHOLE * whole[1:] // whole[0])] for share in shares])
        self.is_promised = np.array([True, *is_common])
        weights = [_SIZE_WEIGHTS, *(_COMMON_WEIGHTS if common else _RARE_WEIGHTS for common in is_common)]
        self.within, self.beyond = np.array(weights).T

    def improved(self, held: Counts, order: Sequence[int]) -> Counts:
        """Exchange groups between two parts for as long as that helps."""
        held = np.hstack([held, np.ones((len(held), 1), dtype=np.int64)])
        for turn in range(_ROUNDS):
            skipped = turn * _CANDIDATES % len(order)
            rotated = [*order[skipped:], *order[:skipped]]
            pairs = combinations(range(len(held)), 2)
            if not sum(self._exchange(held, one, other, rotated) for one, other in pairs):
                break
        return held[:, :-1]

    def cost(self, held: Counts) -> int:
        return sum(int(self._costs(part, counts)) for part, counts in enumerate(held @ self.kinds[:-1]))

    def is_met(self, held: Counts) -> bool:
        off = [self._deviations(part, counts) for part, counts in enumerate(held @ self.kinds[:-1])]
        return bool(np.array(off)[:, self.is_promised].max() <= _TOLERANCE)

    def _exchange(self, held: Counts, one: int, other: int, order: Sequence[int]) -> bool:
        given, taken = (
            [-1, *islice((kind for kind in order if held[part, kind]), _CANDIDATES)] for part in (one, other)
        )
        gains = self.kinds[taken][None, :] - self.kinds[given][:, None]
        costs = self._costs(one, held[one] @ self.kinds + gains)
        costs += self._costs(other, held[other] @ self.kinds - gains)
        # The first is to leave both as they are, and wins a tie.
        row, column = divmod(int(costs.argmin()), len(taken))
        for kind, source, target in ((given[row], one, other), (taken[column], other, one)):
            if kind >= 0:
                held[source, kind] -= 1
                held[target, kind] += 1
        return bool(row or column)

    def _deviations(self, part: int, counts: Counts) -> Counts:
        shares = WHOLE * counts // np.maximum(counts[..., :1], 1)
        shares[..., 0] = WHOLE * counts[..., 0] // self.total
        deviations: Counts = np.abs(shares - self.targets[part])
        return deviations

    def _costs(self, part: int, counts: Counts) -> Counts:
        off = self._deviations(part, counts)
        costs = off**2 @ self.within + np.maximum(off - _TOLERANCE, 0) @ self.beyond
        return np.where(counts[..., 0] > 0, costs, 2**61)
