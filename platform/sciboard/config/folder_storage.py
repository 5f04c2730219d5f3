"""Files in a folder."""

import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class FolderStorage(FileSystemStorage):
    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        """Returns once the file, and each folder that leads to it, would survive a power cut."""
        name = super().save(name, content, max_length)
        for part in (Path(name), *Path(name).parents):
            _flush(self.path(str(part)))
        return name


def _flush(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
