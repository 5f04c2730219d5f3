"""The site's secret key, generated on first use."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            with path.open("w") as file:
                file.write(secrets.token_urlsafe(48))
                file.flush()
                os.fsync(file.fileno())
        return path.read_text().strip()
