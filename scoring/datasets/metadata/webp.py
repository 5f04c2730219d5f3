"""A WebP with only the chunks that decode it. Nothing is recompressed."""

import struct
from collections.abc import Iterator

_PIXELS = {b"VP8 ", b"VP8L", b"ALPH"}
_HAS_ALPHA, _HAS_EXIF, _IS_ANIMATED = 0x10, 0x08, 0x02
_FRAME_HEADER_BYTES = 16


def bare_webp(data: bytes, exif: bytes) -> bytes:
    chunks = list(_chunks(data[12 : 8 + int.from_bytes(data[4:8], "little")]))
    by_kind = dict(chunks)
    parts = []
    if b"VP8X" in by_kind and (exif or b"ALPH" in by_kind or b"ANMF" in by_kind):
        flags = by_kind[b"VP8X"][0] & (_HAS_ALPHA | _IS_ANIMATED) | (_HAS_EXIF if exif else 0)
        parts.append(_written(b"VP8X", bytes([flags, 0, 0, 0]) + by_kind[b"VP8X"][4:10]))
    for kind, content in chunks:
        if kind in _PIXELS or (kind == b"ANIM" and b"ANMF" in by_kind):
            parts.append(_written(kind, content))
        elif kind == b"ANMF":
            inner = (_written(*one) for one in _chunks(content[_FRAME_HEADER_BYTES:]) if one[0] in _PIXELS)
            parts.append(_written(kind, content[:_FRAME_HEADER_BYTES] + b"".join(inner)))
    if exif:
        parts.append(_written(b"EXIF", exif))
    return _written(b"RIFF", b"WEBP" + b"".join(parts))


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at < len(data):
        kind, length = struct.unpack_from("<4sI", data, at)
        yield kind, struct.unpack_from(f"{length}s", data, at + 8)[0]
        at += 8 + length + length % 2


def _written(kind: bytes, content: bytes) -> bytes:
    return struct.pack("<4sI", kind, len(content)) + content + bytes(len(content) % 2)
