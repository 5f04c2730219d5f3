"""Stored files. Each is written once, under a fresh name, before the row that points to it."""

import gzip
import json
import posixpath
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, BinaryIO, cast

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from sciboard.config.outages import StorageUnavailable, may_have_committed


class NewFiles:
    def __init__(self) -> None:
        self.names: list[str] = []

    def save(self, folder: str, content: IO[bytes] | bytes) -> str:
        key = uuid.uuid4().hex
        name = f"{folder}/{key[:2]}/{key}"
        self.names.append(name)
        file = ContentFile(content) if isinstance(content, bytes) else File(content)
        with _storage_errors():
            return default_storage.save(name, file)

    def save_json(self, folder: str, value: object) -> str:
        return self.save(folder, gzip.compress(json.dumps(value).encode(), compresslevel=3))

    def discard(self) -> None:
        while self.names:
            # A file that nothing points to does no harm, and the first error is the one to report.
            with suppress(Exception):
                default_storage.delete(self.names.pop())


@contextmanager
def new_files() -> Iterator[NewFiles]:
    """Files that are deleted again if the block fails, unless a row may be pointing to them."""
    files = NewFiles()
    try:
        yield files
    except Exception as error:
        if not may_have_committed(error):
            files.discard()
        raise


def open_stored(name: str) -> BinaryIO:
    with _storage_errors():
        return cast(BinaryIO, default_storage.open(name))


def load_bytes(name: str) -> bytes:
    with _storage_errors(), default_storage.open(name) as file:
        return bytes(file.read())


def load_json(name: str) -> Any:
    return json.loads(gzip.decompress(load_bytes(name)))


def stored_names(folder: str = "") -> Iterator[str]:
    """All files below it. On S3 that takes far fewer requests than asking for each."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (posixpath.join(folder, name) for name in sorted(files))
    for name in sorted(folders):
        yield from stored_names(posixpath.join(folder, name))


@contextmanager
def _storage_errors() -> Iterator[None]:
    """Each kind of storage has errors of its own. Waiting will not bring back a file that is missing."""
    try:
        yield
    except FileNotFoundError:
        raise
    except Exception as error:
        raise StorageUnavailable(f"The file storage failed: {error}") from error
