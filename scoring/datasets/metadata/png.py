"""A PNG whose bytes follow from its pixels alone. An animated one keeps its frames as they are coded."""

import io
import struct
import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_ANIMATION = {b"tRNS", b"acTL", b"fcTL", b"IDAT", b"fdAT"}
_FILTER_UP = 2

_Chunk = tuple[bytes, bytes]
#: By row, column and byte of the pixel.
_Pixels = NDArray[np.uint8]


def bare_png(data: bytes, image: Image.Image, exif: bytes) -> bytes:
    chunks = list(_chunks(data))
    by_kind = dict(chunks)
    header = by_kind[b"IHDR"]
    depth, colour = header[8:10]
    if b"acTL" in by_kind:
        needed = _ANIMATION | {b"PLTE"} if colour == _PALETTE else _ANIMATION
        body = [chunk for chunk in chunks if chunk[0] in needed]
    elif depth == 16:
        header = header[:10] + bytes(3)
        body = [
            *(chunk for chunk in chunks if chunk[0] == b"tRNS"),
            _coded(_deep_pixels(data, image, colour)),
        ]
    else:
        if colour == _GREY and depth in (2, 4) and b"tRNS" in by_kind:
            # Pillow scales the greys to 8 bits, and not always the transparent one.
            image.info["transparency"] = int.from_bytes(by_kind[b"tRNS"]) * 255 // (2**depth - 1)
        pixels = _pixels(image)
        header = header[:8] + bytes([8, _RGB if pixels.shape[2] == 3 else _RGBA, 0, 0, 0])
        body = [_coded(pixels)]
    kept = [(b"IHDR", header), *([(b"eXIf", exif)] if exif else []), *body, (b"IEND", b"")]
    return _SIGNATURE + b"".join(_written(*chunk) for chunk in kept)


def _chunks(data: bytes) -> Iterator[_Chunk]:
    at, kind = len(_SIGNATURE), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        content, written = data[at + 8 : at + 8 + length], data[at : at + 12 + length]
        if written != _written(kind, content):
            raise ValueError("A chunk's checksum is wrong.")
        yield kind, content
        at += len(written)


def _written(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I4s", len(content), kind) + content + zlib.crc32(kind + content).to_bytes(4)


def _pixels(image: Image.Image) -> _Pixels:
    """RGB, or RGBA if any pixel needs it: an editor's choice of palette or channels would give it away."""
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            return np.asarray(image)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _deep_pixels(data: bytes, image: Image.Image, colour: int) -> _Pixels:
    """Of 16-bit colours Pillow keeps the high bytes, so the low ones take a second decoding."""
    if colour == _GREY:
        return np.asarray(image).astype(">u2")[..., None].view(np.uint8)
    with Image.open(io.BytesIO(data)) as again:
        layout = "RGBA" if colour == _GREY_ALPHA else f"{image.mode};16L"
        again.tile = [tile._replace(args=layout) for tile in again.tile]
        second = np.asarray(again)
    if colour == _GREY_ALPHA:
        return second
    return np.stack([np.asarray(image), second], axis=-1).reshape(image.height, image.width, -1)


def _coded(pixels: _Pixels) -> _Chunk:
    """With one filter for all rows, which is much quicker than Pillow's search for the best."""
    rows = pixels.reshape(len(pixels), -1)
    filtered = np.empty((len(rows), rows.shape[1] + 1), dtype=np.uint8)
    filtered[:, 0] = _FILTER_UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    return b"IDAT", zlib.compress(filtered.data, level=zlib.Z_BEST_SPEED)
