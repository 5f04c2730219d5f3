"""Take the data file out of its gzip and zip layers."""

import gzip
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, cast

from scoring.errors import Problem, Refusal
from scoring.limits import MB
from scoring.reading.findings import first_few, past_limit, quote, refusing_damage
from scoring.reading.inspect_logs import as_json_list, logged_samples
from scoring.reading.row_search import Search
from scoring.reading.streams import chunks, peek

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP_MAGIC = b"\x1f\x8b"
_MOST_LAYERS = 4
_MOST_MEMBERS = 50_000
_DEFLATE_BEST_RATIO = 1032
#: No real data packs so well for so long. The size of what does is projected, which saves seconds.
_BOMB_RATIO = 100
_BOMB_SAMPLE = 32 * MB
_DATA_SUFFIXES = {".csv", ".eval", ".gz", ".json", ".jsonl", ".ndjson", ".parquet", ".tsv", ".xlsx", ".zip"}
_NOTES = ("readme", "licen")

#: Looks at a packed file before all of it is unpacked, and may refuse it.
Preview = Callable[[IO[bytes]], None]


def unpack(stream: IO[bytes], search: Search, stack: ExitStack, preview: Preview) -> IO[bytes]:
    """The innermost file. An xlsx workbook, which is a zip too, stays whole."""
    budget = search.limits.unpacked_bytes
    for _ in range(_MOST_LAYERS + 1):
        head = peek(stream, 4)
        if head.startswith(_GZIP_MAGIC):
            with refusing_damage("gzip file"):
                stream = _spool(_contents(_open_gzip(stream, budget, search, preview)), stack)
        elif head in ZIP_MAGIC:
            with refusing_damage("zip file"):
                archive = _open_zip(stream)
                if samples := logged_samples(archive):
                    _check_size(samples, budget, search)
                    return _spool(as_json_list(stream, archive, samples), stack)
                member = _open_member(archive, budget, search)
                if member is None:
                    return stream
                preview(member)
                stream = _spool(_contents(member), stack)
        else:
            return stream
        budget -= stream.tell()
    raise Refusal(Problem(f"Archives are nested past the limit of {_MOST_LAYERS}.", "Pack the file once."))


def _contents(member: IO[bytes]) -> Iterator[bytes]:
    with member:
        yield from chunks(member)


def _spool(pieces: Iterable[bytes], stack: ExitStack) -> IO[bytes]:
    copy = stack.enter_context(SpooledTemporaryFile(8 * MB))  # noqa: SIM115
    for piece in pieces:
        copy.write(piece)
    return copy


def _open_gzip(stream: IO[bytes], budget: int, search: Search, preview: Preview) -> IO[bytes]:
    packed = stream.seek(0, os.SEEK_END)
    most = packed * _DEFLATE_BEST_RATIO
    stream.seek(-4, os.SEEK_END)
    if budget < int.from_bytes(stream.read(4), "little") <= most:
        advice = "Keep only ids and answers. If it is not that large, it was cut short: save it again."
        raise past_limit(search.limits, "unpacked_bytes", advice=advice)
    stream.seek(0)
    member = cast("IO[bytes]", gzip.GzipFile(fileobj=stream, mode="rb"))
    preview(member)
    # The stated size can be false, so measure before anything is written to disk.
    if most > budget:
        for _ in chunks(member):
            ratio = member.tell() / stream.tell()
            is_bomb = member.tell() >= _BOMB_SAMPLE and ratio > _BOMB_RATIO
            if (packed * ratio if is_bomb else member.tell()) > budget:
                raise past_limit(search.limits, "unpacked_bytes")
    return member


def _open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    # Counted beforehand, because zipfile loads its whole directory at once.
    if sum(chunk.count(b"PK\x01\x02") for chunk in chunks(stream)) > _MOST_MEMBERS:
        raise Refusal(Problem(f"The zip is past the limit of {_MOST_MEMBERS:,} files.", "Pack only one."))
    return zipfile.ZipFile(stream)


def _check_size(members: Iterable[zipfile.ZipInfo], budget: int, search: Search) -> None:
    # No more of a member is unpacked than its stated size.
    if sum(member.file_size for member in members) > budget:
        raise past_limit(search.limits, "unpacked_bytes")


def _open_member(archive: zipfile.ZipFile, budget: int, search: Search) -> IO[bytes] | None:
    """The one data file of a zip, or None for a workbook."""
    is_workbook = "[Content_Types].xml" in archive.namelist()
    members = archive.infolist() if is_workbook else [_data_member(archive, search)]
    _check_size(members, budget, search)
    for member in members:
        if member.flag_bits & 1:
            raise Refusal(Problem("The zip has a password.", "Pack the file without one."))
        # zipfile cannot unpack the other methods within bounded memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(Problem("The zip uses an unusual compression method.", "Pack it with Deflate."))
    return None if is_workbook else archive.open(members[0])


def _data_member(archive: zipfile.ZipFile, search: Search) -> zipfile.ZipInfo:
    files = [member for member in archive.infolist() if not member.is_dir() and not _is_hidden(member)]
    data = [member for member in files if _path(member).suffix.lower() in _DATA_SUFFIXES]
    data = data or [member for member in files if not _path(member).name.lower().startswith(_NOTES)]
    if not data:
        raise Refusal(Problem("The zip holds no data file.", "Pack the file again."))
    if len(data) > 1:
        names = first_few([member.filename for member in data])
        raise Refusal(Problem(f"The zip holds {len(data):,} data files: {names}.", "Pack only one."))
    if len(files) > 1:
        search.findings.warn(f"Of the files in the zip, only {quote(data[0].filename)} was read.")
    return data[0]


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _is_hidden(member: zipfile.ZipInfo) -> bool:
    parts = _path(member).parts
    return any(part == "__MACOSX" or (part.startswith((".", "~$")) and part != "..") for part in parts)
