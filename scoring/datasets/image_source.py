"""A folder or zip of images. Names are looked up in a listing and never joined to a path."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, BinaryIO

from scoring.datasets.image_paths import Parts, PathIndex, is_hidden, path_parts
from scoring.datasets.images import CheckedImage, check_image
from scoring.errors import Problem, Refusal
from scoring.limits import MB, Limits

MAX_IMAGE_BYTES = 64 * MB
_UTF8_NAME_FLAG = 0x800
_READ_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)

_Opener = Callable[[], IO[bytes]]


class ImageSource:
    def __init__(self, files: Mapping[Parts, _Opener], names: Iterable[str]) -> None:
        self._files = files
        self._index = PathIndex(files, map(path_parts, names))

    def read(self, name: str) -> CheckedImage | None:
        """The image that a gold field names, or None unless exactly one file fits the name."""
        path = self._index.find(path_parts(name))
        if path is None:
            return None
        try:
            with self._files[path]() as file:
                data = file.read(MAX_IMAGE_BYTES + 1)
        except _READ_ERRORS as error:
            what = "The file cannot be read: it is damaged, encrypted or not permitted."
            raise Refusal(Problem(what, "Copy or zip it again.", name)) from error
        if len(data) > MAX_IMAGE_BYTES:
            what = f"The image is larger than {MAX_IMAGE_BYTES // MB} MB."
            raise Refusal(Problem(what, "Scale it down.", name))
        return check_image(data, name)


@contextmanager
def open_images(
    source: Path | BinaryIO, limits: Limits | None = None, *, names: Iterable[str] = ()
) -> Iterator[ImageSource]:
    """Open a folder or zip. Given all of the gold's image `names`, no file stands in for two of them."""
    if isinstance(source, Path) and source.is_dir():
        yield ImageSource(dict(_folder_files(source)), names)
        return
    with ExitStack() as stack:
        try:
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
            archive = stack.enter_context(zipfile.ZipFile(file))
        except _READ_ERRORS as error:
            where = str(source) if isinstance(source, Path) else ""
            what = "The images are not a readable folder or zip file."
            raise Refusal(Problem(what, "Check the path, or zip them again.", where)) from error
        _check_archive(archive, file.seek(0, io.SEEK_END), limits or Limits.from_environment())
        yield ImageSource(dict(_archive_files(archive)), names)


def _folder_files(folder: Path) -> Iterator[tuple[Parts, _Opener]]:
    root = folder.resolve()
    for parent, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not is_hidden(name)]
        for path in (Path(parent, name) for name in files):
            parts = path_parts(path.relative_to(root).as_posix())
            if parts and path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root)):
                yield parts, partial(io.FileIO, path)


def _archive_files(archive: zipfile.ZipFile) -> Iterator[tuple[Parts, _Opener]]:
    for entry in archive.infolist():
        parts = path_parts(_entry_name(entry))
        if parts and not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16):
            yield parts, partial(archive.open, entry)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so."""
    if not entry.flag_bits & _UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _check_archive(archive: zipfile.ZipFile, packed_bytes: int, limits: Limits) -> None:
    entries = archive.infolist()
    if len(entries) > limits.rows:
        what = f"The zip has more than {limits.rows:,} files ({Limits.variable('rows')})."
        raise Refusal(Problem(what, "Zip only the images that the gold names."))
    # Images hardly compress, so bounding the growth stops a bomb and lets a large honest zip through.
    if sum(entry.file_size for entry in entries) - packed_bytes > limits.unpacked_bytes:
        limit = f"{limits.unpacked_bytes:,} bytes ({Limits.variable('unpacked_bytes')})"
        what = f"Unpacking the zip would grow it by more than {limit}."
        raise Refusal(Problem(what, "Zip only the images that the gold names."))
    # zipfile cannot bound the memory that its other methods take.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise Refusal(Problem("The zip is compressed in an unusual way.", "Zip it again with Deflate."))
