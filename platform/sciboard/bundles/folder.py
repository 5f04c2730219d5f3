"""The files of a bundle. Nothing outside it can be reached through a name or a link."""

import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import BinaryIO

from django.conf import settings

from sciboard.errors import Declined
from scoring import Limits
from scoring.limits import KB
from scoring.reading.findings import Findings
from scoring.reading.streams import decoded

MANIFEST = "sciboard.yaml"
CODABENCH_MANIFEST = "competition.yaml"
MOST_TEXT_BYTES = 512 * KB
MOST_FILES = 200_000
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class Bundle:
    def __init__(self, source: Path | BinaryIO, scratch: Path) -> None:
        self._scratch = scratch
        # Images hardly compress, so bounding the growth stops a bomb and lets a large honest zip through.
        self._growth_left: int = settings.LIMITS.unpacked_bytes
        folder = source if isinstance(source, Path) and source.is_dir() else self.unpack(source)
        self.manifest = _find_manifest(folder.resolve())

    def path(self, name: str) -> Path:
        """The file or folder that the manifest names."""
        path = self.manifest.parent / _relative(name)
        try:
            if path.resolve() != path:
                raise Declined(f"{name!r} is a link. Put the file itself into the bundle.")
            if path.is_file() or path.is_dir():
                return path
        except _DAMAGE:
            pass
        raise Declined(f"The bundle has no file {name!r}.")

    def text(self, name: str) -> str:
        path = self.path(name)
        if path.is_dir():
            raise Declined(f"{name!r} is a folder, and must be a text file.")
        if path.stat().st_size > MOST_TEXT_BYTES:
            raise Declined(f"{name!r} is larger than {MOST_TEXT_BYTES // KB} KB, the limit for a text.")
        with path.open("rb") as file, decoded(file, Findings()) as text:
            # With its own line ends, so that an export comes back unchanged.
            text.reconfigure(newline="")
            return text.read().replace("\0", "")

    def unpack(self, source: Path | BinaryIO) -> Path:
        """A folder with the zip's contents, which lasts for as long as the bundle is open."""
        folder = Path(mkdtemp(dir=self._scratch))
        try:
            with _open_zip(source) as archive:
                for entry in self._checked_entries(archive):
                    target = folder / _relative(entry.filename)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(entry) as packed, target.open("wb") as file:
                        shutil.copyfileobj(packed, file)
        except _DAMAGE as error:
            raise Declined(
                "The file cannot be unpacked: it is not a zip, is damaged or has a password. Zip it again."
            ) from error
        return folder

    def _checked_entries(self, archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
        entries = archive.infolist()
        if len(entries) > MOST_FILES:
            raise Declined(f"The zip has more than {MOST_FILES:,} files.")
        self._growth_left -= sum(max(0, entry.file_size - entry.compress_size) for entry in entries)
        if self._growth_left < 0:
            limit = f"{settings.LIMITS.unpacked_bytes:,} bytes ({Limits.variable('unpacked_bytes')})"
            raise Declined(f"Unpacking would grow the bundle by more than {limit}.")
        for entry in entries:
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise Declined(f"{entry.filename!r} is a link. Put the file itself into the zip.")
            # zipfile cannot bound the memory that its other methods take.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Declined("The zip is compressed in an unusual way. Zip it again with Deflate.")
        return [entry for entry in entries if not entry.filename.endswith(("/", "\\"))]


@contextmanager
def open_bundle(source: Path | BinaryIO) -> Iterator[Bundle]:
    # Beside the site's data, since the system's temporary folder may be a small one in memory.
    with TemporaryDirectory(prefix="import-", dir=settings.DATA_DIR) as scratch:
        yield Bundle(source, Path(scratch))


def _open_zip(source: Path | BinaryIO) -> zipfile.ZipFile:
    """macOS writes UTF-8 names without saying so."""
    try:
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(source)


def _relative(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if PureWindowsPath(name).anchor or ".." in path.parts:
        raise Declined(f"{name!r} points outside the bundle. Use a relative path without '..'.")
    return path


def _find_manifest(folder: Path) -> Path:
    """People zip a folder as often as its contents."""
    for pattern in (MANIFEST, CODABENCH_MANIFEST, f"*/{MANIFEST}", f"*/{CODABENCH_MANIFEST}"):
        found = [path for path in folder.glob(pattern) if not path.parent.is_symlink()]
        if len(found) > 1:
            raise Declined(f"There are {len(found)} bundles in here. Import one at a time.")
        if found:
            return found[0]
    raise Declined(f"This is not a bundle: it has neither a {MANIFEST} nor Codabench's {CODABENCH_MANIFEST}.")
