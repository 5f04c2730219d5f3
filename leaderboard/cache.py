"""What a web process caches between requests."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from cachetools import LRUCache, cached

Value = TypeVar("Value")


class VersionedCache(Generic[Value]):
    """An LRU cache with one version of each key. Threads that miss together share one computation."""

    def __init__(self, capacity: int, size_of: Callable[[Value], int] = lambda _: 1) -> None:
        # cachetools would refuse a value over the capacity, and that is the costliest to compute again.
        entries = LRUCache[Hashable, Any](capacity, lambda entry: min(size_of(entry[1]), capacity))
        self._entries, self._lock = entries, threading.Condition()
        self._entry = cached(entries, key=lambda key, *_: key, condition=self._lock)(
            lambda key, version, compute: (version, compute())
        )

    def get(self, key: Hashable, version: Hashable, compute: Callable[[], Value]) -> Value:
        entry: tuple[Hashable, Value]
        while (entry := self._entry(key, version, compute))[0] != version:
            with self._lock:
                # Another thread may have replaced it already.
                if self._entries.get(key) is entry:
                    del self._entries[key]
        return entry[1]
