"""Counts the n-grams that predictions share with their references, for many texts in each array operation."""

from collections.abc import Callable, Iterator, Sequence, Sized
from itertools import chain
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.item_scores import Floats

Text = TypeVar("Text", bound=Sized)
Numbers = NDArray[np.int64]

#: Few enough for the arrays to stay in the processor's cache.
_SYMBOLS_AT_A_TIME = 1 << 14
_LARGEST_KEY = 1 << 62


def shared_ngrams(
    groups: Sequence[Sequence[Text]], orders: int, encode: Callable[[list[Text]], Numbers]
) -> Floats:
    """A row for each group, which is a prediction and then its references, and a column for each order.

    An n-gram counts at most as often as one reference has it. `encode` numbers the symbols of some texts.
    """
    blocks = (_shared(chunk, orders, encode) for chunk in _chunks(groups))
    return np.concatenate([np.zeros((0, orders)), *blocks])


def _chunks(groups: Sequence[Sequence[Text]]) -> Iterator[Sequence[Sequence[Text]]]:
    start = size = 0
    for end, group in enumerate(groups, 1):
        size += sum(map(len, group))
        if size >= _SYMBOLS_AT_A_TIME or end == len(groups):
            yield groups[start:end]
            start, size = end, 0


def _shared(groups: Sequence[Sequence[Text]], orders: int, encode: Callable[[list[Text]], Numbers]) -> Floats:
    texts = list(chain.from_iterable(groups))
    lengths = np.array(list(map(len, texts)))
    owners = np.repeat(np.repeat(np.arange(len(groups)), list(map(len, groups))), lengths)
    # 0 for a prediction's symbols, and from 1 for those of its references.
    sources = np.repeat([place for group in groups for place in range(len(group))], lengths)
    source_bits = max(map(len, groups)).bit_length()
    symbols = encode(texts)
    alphabet = int(symbols.max(initial=0)) + 1
    places, ends = np.arange(len(symbols)), np.repeat(np.cumsum(lengths), lengths)

    shared = np.zeros((len(groups), orders))
    # A key spells a group and an n-gram, so sorting the keys leaves each group's where they were.
    keys = owners
    for order in range(orders):
        if not (fits := places + order < ends).any():
            break
        keys, owners, sources, places, ends = (one[fits] for one in (keys, owners, sources, places, ends))
        if (int(keys.max()) + 1) * alphabet << source_bits > _LARGEST_KEY:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * alphabet + symbols[places + order]
        marked = np.sort(keys << source_bits | sources)
        runs = _starts_of_runs(marked)
        counts, marked = np.diff(runs, append=len(marked)), marked[runs]
        own = counts * (marked & ((1 << source_bits) - 1) == 0)
        ngrams = _starts_of_runs(marked >> source_bits)
        clipped = np.minimum(own[ngrams], np.maximum.reduceat(counts - own, ngrams))
        shared[:, order] = np.bincount(owners[runs[ngrams]], clipped, len(groups))
    return shared


def _starts_of_runs(values: Numbers) -> NDArray[np.intp]:
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))
