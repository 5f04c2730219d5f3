"""Packs the site's `sciboard.client` as `sciboard_client`, so that the two distributions share no file."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


# Its type parameters differ between hatchling's releases.
class Source(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist has its own copy.
        if not Path(self.root, "sciboard_client").is_dir():
            build_data["force_include"]["../platform/sciboard/client"] = "sciboard_client"
