"""Stored files. Each is written once, under a fresh name, before the row that points to it."""

import gzip
import json
import logging
import posixpath
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, BinaryIO, cast

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from sciboard.config.checksums import checksum_of, is_whole
from sciboard.config.outages import StorageUnavailable, may_have_committed
from sciboard.errors import DamagedFile

logger = logging.getLogger(__name__)


class NewFiles:
    def __init__(self) -> None:
        self.names: list[str] = []

    def save(self, folder: str, content: IO[bytes] | bytes) -> str:
        key = uuid.uuid4().hex
        file = ContentFile(content) if isinstance(content, bytes) else File(content)
        name = f"{folder}/{key[:2]}/{key}-{checksum_of(file)}"
        self.names.append(name)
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


def open_stored(name: str, sha256: str = "") -> BinaryIO:
    """Checked before any of it is used. Raises `DamagedFile`."""
    with suppress(FileNotFoundError), _storage_errors():
        file = cast(BinaryIO, default_storage.open(name))
        if is_whole(name, file, sha256):
            return file
        file.close()
    logger.error("The stored file %s is damaged or missing", name)
    raise DamagedFile(name)


def is_damaged(name: str, sha256: str = "") -> bool:
    try:
        open_stored(name, sha256).close()
    except DamagedFile:
        return True
    return False


def load_bytes(name: str, sha256: str = "") -> bytes:
    with open_stored(name, sha256) as file, _storage_errors():
        return file.read()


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
