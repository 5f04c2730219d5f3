"""Failures of what the site stands on. They pass, and are nobody's file's fault."""

import errno
import sqlite3
from enum import Enum

from django.db import InterfaceError, OperationalError

_POSTGRESQL_DISK_FULL = "53100"


class StorageUnavailable(OSError):
    """The file storage failed, whichever kind it is."""


class Outage(Enum):
    DISK_FULL = "The site's disk is full"
    DATABASE = "The site's database is unavailable"
    STORAGE = "The site's file storage is unavailable"


def outage_of(error: BaseException | None) -> Outage | None:
    if _is_disk_full(error):
        return Outage.DISK_FULL
    if isinstance(error, OperationalError | InterfaceError):
        return Outage.DATABASE
    return Outage.STORAGE if isinstance(error, StorageUnavailable) else None


def may_have_committed(error: Exception) -> bool:
    """A database server can commit and then lose the connection before it says so."""
    return outage_of(error) is Outage.DATABASE and not isinstance(error.__cause__, sqlite3.Error)


def _is_disk_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in {errno.ENOSPC, errno.EDQUOT}
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        or _is_disk_full(error.__cause__)
    )
