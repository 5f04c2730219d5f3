"""What a web process caches between requests."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class VersionedCache(Generic[Value]):
    """An LRU cache with one version of each key. Threads that miss together share one computation."""

    def __init__(self, capacity: int, size_of: Callable[[Value], int] = lambda _: 1) -> None:
        # cachetools would refuse a value over the capacity, and that is the costliest to compute again.
        self._entries = LRUCache[Hashable, tuple[Hashable, Value]](
            capacity, lambda entry: min(size_of(entry[1]), capacity)
        )
        self._computing: set[Hashable] = set()
        self._lock = threading.Condition()

    def get(self, key: Hashable, version: Hashable, compute: Callable[[], Value]) -> Value:
        return self.update(key, version, lambda _: compute())

    def update(self, key: Hashable, version: Hashable, compute: Callable[[Value | None], Value]) -> Value:
        """As `get`, but `compute` is given the value of the version that it replaces, if there is one."""
        with self._lock:
            self._lock.wait_for(lambda: key not in self._computing)
            if (entry := self._entries.get(key)) and entry[0] == version:
                return entry[1]
            self._computing.add(key)
        try:
            value = compute(entry[1] if entry else None)
            with self._lock:
                self._entries[key] = version, value
            return value
        finally:
            with self._lock:
                self._computing.remove(key)
                self._lock.notify_all()
