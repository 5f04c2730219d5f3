"""Stored files. Each is written once, under a fresh name, before the row that points to it."""

import gzip
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage


class NewFiles:
    def __init__(self) -> None:
        self.names: list[str] = []

    def save(self, folder: str, content: IO[bytes] | bytes) -> str:
        key = uuid.uuid4().hex
        name = f"{folder}/{key[:2]}/{key}"
        self.names.append(name)
        file = ContentFile(content) if isinstance(content, bytes) else File(content)
        return default_storage.save(name, file)

    def save_json(self, folder: str, value: object) -> str:
        return self.save(folder, gzip.compress(json.dumps(value).encode(), compresslevel=3))

    def discard(self) -> None:
        while self.names:
            default_storage.delete(self.names.pop())


@contextmanager
def new_files() -> Iterator[NewFiles]:
    """Files that are deleted again if the block fails."""
    files = NewFiles()
    try:
        yield files
    except BaseException:
        files.discard()
        raise


def load_json(name: str) -> Any:
    with default_storage.open(name) as file:
        return json.loads(gzip.decompress(file.read()))
