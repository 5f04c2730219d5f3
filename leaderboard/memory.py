"""What a web process keeps between requests."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")
_MAKERS = 16


class Memory(Generic[Value]):
    """Holds one version of each value, and forgets the least used once they weigh more than `capacity`."""

    def __init__(self, capacity: int, weigh: Callable[[Value], int]) -> None:
        self._capacity, self._weigh = capacity, weigh
        self._entries: OrderedDict[Hashable, tuple[Hashable, Value, int]] = OrderedDict()
        self._weight = 0
        self._lock = threading.Lock()
        self._making = [threading.Lock() for _ in range(_MAKERS)]

    def get(self, key: Hashable, version: Hashable, make: Callable[[], Value]) -> Value:
        """Threads that miss together wait for one of them to call `make`, which must not use this memory."""
        if (value := self._recall(key, version)) is not None:
            return value
        with self._making[hash(key) % _MAKERS]:
            if (value := self._recall(key, version)) is None:
                value = make()
                self._keep(key, version, value)
            return value

    def _recall(self, key: Hashable, version: Hashable) -> Value | None:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None or entry[0] != version:
                return None
            self._entries.move_to_end(key)
            return entry[1]

    def _keep(self, key: Hashable, version: Hashable, value: Value) -> None:
        weight = self._weigh(value)
        with self._lock:
            if key in self._entries:
                self._weight -= self._entries.pop(key)[2]
            self._entries[key] = (version, value, weight)
            self._weight += weight
            while self._weight > self._capacity and len(self._entries) > 1:
                self._weight -= self._entries.popitem(last=False)[1][2]
