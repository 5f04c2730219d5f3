"""Where local state lives. Commands that need no database use this without Django."""

import os
from pathlib import Path


def data_dir() -> Path:
    return Path(os.environ.get("SCIBOARD_DATA_DIR") or "sciboard-data").expanduser().resolve()


def cache_dir() -> Path:
    return data_dir() / "cache"
