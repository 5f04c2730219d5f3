"""The samples of an Inspect log in its `.eval` format: a zip with a JSON file for each."""

import struct
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from scoring.limits import MB

_ZSTANDARD = 93
#: A member's local header ends with the lengths of its name and its extra field.
_LOCAL_HEADER = struct.Struct("<26xHH")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, _ZSTANDARD)


def logged_samples(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Empty for any other zip. A sample that was logged again replaces its earlier file."""
    members = {member.filename: member for member in archive.infolist()}
    if members.keys().isdisjoint(("header.json", "_journal/start.json")):
        return []
    samples = (one for name, one in members.items() if name.startswith("samples/") and name.endswith(".json"))
    return [member for member in samples if member.compress_type in _METHODS]


def as_json_list(
    stream: IO[bytes], archive: zipfile.ZipFile, samples: list[zipfile.ZipInfo]
) -> Iterator[bytes]:
    """No more of a member is given than its stated size."""
    if sum(member.compress_size for member in samples) > stream.seek(0, 2):
        raise zipfile.BadZipFile("Members overlap.")
    for number, member in enumerate(samples):
        yield b",\n" if number else b"["
        left = member.file_size
        with (
            _zstandard(stream, member) if member.compress_type == _ZSTANDARD else archive.open(member) as file
        ):
            while left and (chunk := file.read(min(left, MB))):
                left -= len(chunk)
                yield chunk
    yield b"]"


def _zstandard(stream: IO[bytes], member: zipfile.ZipInfo) -> Any:
    """zipfile has this method only from Python 3.14."""
    import pyarrow as pa

    stream.seek(member.header_offset)
    stream.seek(sum(_LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))), 1)
    return pa.CompressedInputStream(pa.BufferReader(stream.read(member.compress_size)), "zstd")
