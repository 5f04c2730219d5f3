"""Submit to a SciBoard site and read its leaderboards. Only the names in `__all__` are public.

This folder is also the package `sciboard_client`, which is installed without the site. So its imports of
itself are relative, and it imports nothing else of the project.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import Client, SiteRefused, SiteUnavailable

__all__ = ["Client", "SiteRefused", "SiteUnavailable"]


def __getattr__(name: str) -> object:
    # On first use, so that commands which only print through this package do not load httpx.
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
