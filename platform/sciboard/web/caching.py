"""Caching, in each process, what follows from things that never change."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar, cast

from cachetools import LRUCache, cached

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

MEGABYTE = 2**20


def cached_by(
    key: Callable[..., Hashable], capacity: int, size_of: Callable[[Any], int] = lambda _: 1
) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """An LRU cache. `key` takes the function's arguments, and must hold all that the value depends on.

    Callers share the value, so they must not modify it. Threads that miss together share one computation.
    """

    def decorate(compute: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        # cachetools would refuse a value over the capacity, and that is the costliest to compute again.
        entries = LRUCache[Hashable, Any](capacity, lambda value: min(size_of(value), capacity))
        return cast(
            Callable[Arguments, Value], cached(entries, key, condition=threading.Condition())(compute)
        )

    return decorate
