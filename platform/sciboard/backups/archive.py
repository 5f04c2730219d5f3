"""The backup file: a zip with a manifest, and the SHA-256 of every member."""

import hashlib
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from sciboard.errors import Declined
from scoring.benchmark import Progress

FORMAT = 1
TABLES, FILES = "tables/", "files/"
_MANIFEST, _CHECKSUMS = "manifest.json", "SHA256SUMS"
#: What zipfile raises, depending on the byte that is wrong.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


class Versioned(BaseModel):
    """What the manifest of every format has."""

    format: int
    release: str


class Manifest(Versioned):
    made_at: datetime
    secret_key: str
    migrations: list[tuple[str, str]]
    #: The highest id that each table gave out, so that a deleted row's address never leads to a new one.
    last_ids: dict[str, int]


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._checksums: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self._checksums[name] = digest.hexdigest()

    def finish(self, manifest: Manifest) -> None:
        self.add(_MANIFEST, [manifest.model_dump_json(indent=1).encode()])
        lines = (f"{digest}  {name}\n" for name, digest in self._checksums.items())
        self._archive.writestr(_CHECKSUMS, "".join(lines))


@contextmanager
def new_archive(target: Path) -> Iterator[Writer]:
    """Only its owner can read it, and it gets its name only once it is whole and on the disk."""
    descriptor, partial = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                yield Writer(archive)
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)


def checked_manifest(source: Path, progress: Progress) -> Manifest:
    """Read all of a backup, and refuse it unless every byte is as it was written."""
    try:
        with zipfile.ZipFile(source) as archive:
            _check_members(archive, progress)
            text = archive.read(_MANIFEST)
        written = Versioned.model_validate_json(text)
        if written.format > FORMAT:
            raise Declined(f"{source} is from a newer SciBoard, {written.release}. Upgrade, then restore it.")
        return Manifest.model_validate_json(text)
    except _DAMAGE as error:
        raise Declined(f"{source} is damaged, unfinished or not a SciBoard backup: {error}") from None


def _check_members(archive: zipfile.ZipFile, progress: Progress) -> None:
    lines = (line.split("  ", 1) for line in archive.read(_CHECKSUMS).decode().splitlines())
    checksums = {name: digest for digest, name in lines}
    if unmatched := {*checksums, _CHECKSUMS} ^ set(archive.namelist()):
        raise zipfile.BadZipFile(f"{min(unmatched)!r} was added or lost")
    for done, (name, digest) in enumerate(checksums.items(), 1):
        with archive.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != digest:  # type: ignore[call-overload]
                raise zipfile.BadZipFile(f"{name!r} does not match its checksum")
        progress("Checking the backup", done, len(checksums))
