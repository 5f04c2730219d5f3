"""A JPEG with only the segments that decode it. Nothing is recompressed."""

import re
import struct
from collections.abc import Iterator
from itertools import takewhile

_START, _END, _SCAN = 0xD8, 0xD9, 0xDA
_JFIF, _EXIF, _ADOBE = 0xE0, 0xE1, 0xEE
_FRAME_HEADERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
#: Also Huffman, arithmetic and quantization tables, the number of lines and the restart interval.
_NEEDED = {*_FRAME_HEADERS, _SCAN, 0xC4, 0xCC, 0xDB, 0xDC, 0xDD}
#: Any marker but a stuffed byte, a restart or padding, which occur within a scan.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd7\xff]")
_UNTRANSFORMED, _YCBCR = b"\0", b"\1"

#: A marker, its content, and the coded pixels that follow a scan's header.
_Segment = tuple[int, bytes, bytes]


def bare_jpeg(data: bytes, exif: bytes) -> bytes:
    segments = list(_segments(data))
    parts = [bytes([0xFF, _START])]
    if exif:
        parts.append(_written(_EXIF, b"Exif\0\0" + exif))
    if transform := _colour_transform(list(takewhile(lambda segment: segment[0] != _SCAN, segments))):
        parts.append(_written(_ADOBE, b"Adobe\0\x64\0\0\0\0" + transform))
    parts += (_written(marker, content) + coded for marker, content, coded in segments if marker in _NEEDED)
    return b"".join([*parts, bytes([0xFF, _END])])


def _segments(data: bytes) -> Iterator[_Segment]:
    at = _next_marker(data, 2)
    while (marker := data[at + 1]) != _END:
        end = at + 2 + max(2, struct.unpack_from(">H", data, at + 2)[0])
        following = _next_marker(data, end)
        yield marker, data[at + 4 : end], data[end:following].rstrip(b"\xff") if marker == _SCAN else b""
        at = following


def _next_marker(data: bytes, start: int) -> int:
    if found := _MARKER.search(data, start):
        return found.start()
    raise ValueError("The JPEG has no end.")


def _colour_transform(header: list[_Segment]) -> bytes:
    """What Adobe's marker must say for libjpeg to choose the same colours. Empty if it would anyway."""
    frame = next(content for marker, content, _ in header if marker in _FRAME_HEADERS)
    channels = frame[6::3]
    stated = b""
    for marker, content, _ in header:
        if marker == _ADOBE and content.startswith(b"Adobe"):
            stated = content[11:12] or stated
    if len(channels) != 3:
        return stated if len(channels) == 4 else b""
    guessed = _UNTRANSFORMED if channels == b"RGB" else _YCBCR
    is_jfif = any(marker == _JFIF and content.startswith(b"JFIF\0") for marker, content, _ in header)
    transform = _YCBCR if is_jfif else stated or guessed
    return b"" if transform == guessed == _YCBCR else transform


def _written(marker: int, content: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
