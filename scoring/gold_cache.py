"""Work that depends on the gold alone, done once for all the runs that are scored against it."""

import threading
import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from scoring.data import Gold

T = TypeVar("T")

#: Enough for each of twenty breakdowns over a whole split and its two parts.
_ENTRIES_PER_GOLD = 64

#: By the gold's `id`, since comparing two golds costs as much as the work that is saved.
_caches: dict[int, LRUCache[Hashable, Any]] = {}
_lock = threading.Lock()


def cached_for(gold: Gold, key: Hashable, compute: Callable[[], T]) -> T:
    """The result is dropped with the gold, so it must not refer to it. Callers must not change it."""
    with _lock:
        if id(gold) not in _caches:
            _caches[id(gold)] = LRUCache(_ENTRIES_PER_GOLD)
            weakref.finalize(gold, _caches.pop, id(gold))
        cache = _caches[id(gold)]
        if key in cache:
            return cast("T", cache[key])
    value = compute()
    with _lock:
        cache[key] = value
    return value
