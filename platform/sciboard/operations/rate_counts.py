"""Counting requests across the web server's processes, with no database and no Redis.

A caller may make a minute's requests at once, and earns them back evenly. So all there is to keep is the
time at which the rate limit will be whole again: one slot in a sparse file, which needs no tidying.
"""

import fcntl
import logging
import math
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils.crypto import salted_hmac

logger = logging.getLogger(__name__)

_SECOND = 10**9
_MINUTE = 60 * _SECOND
_SLOT_BYTES = 8
#: Two callers share a slot, and so a rate limit, one time in a million.
_SLOTS = 2**20


def spend(limit: str, caller: str, *, per_minute: int) -> int:
    """Count one request and return 0, or return the seconds until there is room for it."""
    try:
        with _locked(limit) as file:
            return _spend(file, _place_of(caller), cost=_MINUTE // per_minute)
    except OSError as error:
        # A full disk must not close the whole site.
        logger.warning("A request could not be counted: %s", error)
        return 0


def _spend(file: int, place: int, *, cost: int) -> int:
    now = time.time_ns()
    owed = int.from_bytes(os.pread(file, _SLOT_BYTES, place)) - now
    # More than a minute means that the clock was set back.
    owed = cost + (owed if 0 < owed <= _MINUTE else 0)
    if owed > _MINUTE:
        return math.ceil((owed - _MINUTE) / _SECOND)
    os.pwrite(file, (now + owed).to_bytes(_SLOT_BYTES), place)
    return 0


def _place_of(caller: str) -> int:
    """Keyed with the site's secret, so that nobody can aim at another's slot."""
    return int.from_bytes(salted_hmac(__name__, caller).digest()) % _SLOTS * _SLOT_BYTES


@contextmanager
def _locked(limit: str) -> Iterator[int]:
    # Opened each time, because threads that share a descriptor also share its lock.
    file = os.open(settings.DATA_DIR / f"{limit}.rate", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file
    finally:
        os.close(file)
