import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageSequence, PngImagePlugin

from scoring import Refusal
from scoring.datasets import bounded_image, without_metadata
from tests.needs import shared_data

SECRET = b"altered by an editor"
RANDOM = np.random.default_rng(0)
FRAMES = [Image.fromarray(RANDOM.integers(0, 256, (12, 20, 4), dtype=np.uint8)) for _ in range(3)]
ANIMATED = {"save_all": True, "duration": [30, 50, 70], "loop": 2}
KINDS = [
    *(("PNG", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
    ("PNG", "RGBA", ANIMATED),
    *(("JPEG", mode, {}) for mode in ("L", "RGB", "CMYK")),
    ("JPEG", "RGB", {"progressive": True, "restart_marker_blocks": 1}),
    ("WEBP", "RGB", {}),
    ("WEBP", "RGBA", {}),
    ("WEBP", "RGBA", {"lossless": True}),
    ("WEBP", "RGBA", ANIMATED),
    ("GIF", "P", {}),
    ("GIF", "RGBA", ANIMATED),
]


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def sample(kind, mode, options, **more):
    first, *rest = (frame.convert(mode) for frame in FRAMES)
    return saved(first, kind, **options, **more, **({"append_images": rest} if "save_all" in options else {}))


def metadata(orientation=1):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x0131] = orientation, SECRET.decode()
    text.add_text("Software", SECRET.decode())
    text.add(b"tIME", bytes(7))
    return {"exif": exif, "pnginfo": text, "dpi": (300, 300)} | dict.fromkeys(
        ("comment", "xmp", "icc_profile"), SECRET
    )


def shown(data):
    with Image.open(io.BytesIO(data)) as image:
        frames = [
            (one.convert("RGBA").tobytes(), one.info.get("duration")) for one in ImageSequence.Iterator(image)
        ]
        return image.format, image.size, frames, image.info["loop"] if len(frames) > 1 else None


def png(width, depth, colour, rows, *more):
    header = struct.pack(">IIBBBBB", width, len(rows), depth, colour, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    chunks = [b"IHDR" + header, *more, b"IDAT" + pixels, b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(one) - 4).to_bytes(4) + one + zlib.crc32(one).to_bytes(4) for one in chunks
    )


@pytest.mark.parametrize("form", KINDS, ids=str)
def test_the_pixels_stay_and_nothing_else(form):
    marked = sample(*form, **metadata()) + SECRET
    bare = without_metadata(marked)
    assert shown(bare) == shown(marked)
    assert bare == without_metadata(sample(*form)) == without_metadata(bare)
    assert SECRET not in bare
    assert bounded_image(marked, 100).data == bounded_image(sample(*form), 100).data


@pytest.mark.parametrize("form", KINDS, ids=str)
def test_a_truncated_file_is_refused(form):
    data = sample(*form)
    for length in (0, 20, len(data) // 2, len(data) - 2):
        with pytest.raises(Refusal):
            without_metadata(data[:length])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_only_the_orientation_stays_of_exif(kind):
    bare = without_metadata(sample(kind, "RGB", {}, **metadata(orientation=6)))
    assert dict(Image.open(io.BytesIO(bare)).getexif()) == {0x0112: 6}
    assert shown(bare) == shown(sample(kind, "RGB", {}))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_damaged_exif_is_dropped(kind):
    damaged = sample(kind, "RGB", {}, exif=b"Exif\0\0" + SECRET)
    assert without_metadata(damaged) == without_metadata(sample(kind, "RGB", {}))


def test_encoders_of_the_same_pixels_give_the_same_png():
    palette = FRAMES[0].convert("RGB").quantize(16)
    files = [
        saved(palette.convert(mode), compress_level=level)
        for mode in ("P", "RGB", "RGBA")
        for level in (0, 9)
    ]
    assert len(set(files)) == 6
    assert len(set(map(without_metadata, files))) == 1


@pytest.mark.parametrize(("colour", "channels"), [(0, 1), (2, 3), (4, 2), (6, 4)])
def test_all_16_bits_stay(colour, channels):
    rows = RANDOM.integers(0, 256, (3, 5 * 2 * channels), dtype=np.uint8)
    source = png(5, 16, colour, rows, b"tEXtSoftware\0" + SECRET)
    bare = without_metadata(source)
    assert bare[:33] == source[:33] and SECRET not in bare
    coded = np.frombuffer(zlib.decompress(bare[41:-16]), dtype=np.uint8).reshape(3, -1)
    # Filter 2 holds each row as its difference from the one above.
    assert set(coded[:, 0]) == {2}
    assert (coded[:, 1:].cumsum(axis=0, dtype=np.uint8) == rows).all()


@pytest.mark.parametrize(("depth", "row"), [(1, [0b01000000]), (2, [0b00010000]), (4, [0x01]), (8, [0, 1])])
def test_a_transparent_grey_stays_transparent(depth, row):
    bare = Image.open(io.BytesIO(without_metadata(png(2, depth, 0, [row], b"tRNS\0\1"))))
    assert bare.getchannel("A").tobytes() == bytes([255, 0])


def test_a_jpeg_keeps_its_scans_and_loses_what_lies_between_them():
    plain = sample("JPEG", "RGB", {"progressive": True})
    at, comment = plain.rindex(b"\xff\xda"), b"\xff\xfe" + (len(SECRET) + 2).to_bytes(2) + SECRET
    assert (
        without_metadata(plain[:at] + comment + plain[at:]) == b"\xff\xd8" + plain[plain.index(b"\xff\xdb") :]
    )


@pytest.mark.parametrize("jfif", [{}, {"dpi": (300, 300)}])
def test_a_jpeg_keeps_the_colours_that_its_markers_chose(jfif):
    source = sample("JPEG", "RGB", {"keep_rgb": True}, **jfif)
    bare = without_metadata(source)
    assert shown(bare) == shown(source)
    assert b"JFIF" not in bare and without_metadata(bare) == bare


def test_further_pictures_in_a_jpeg_are_dropped():
    pictures = sample("MPO", "RGB", {"save_all": True})
    assert without_metadata(pictures) == without_metadata(sample("JPEG", "RGB", {}))


def test_real_figures_keep_their_pixels():
    for path in sorted(shared_data("sciclaimeval/explorer_figures").iterdir())[:2]:
        assert shown(without_metadata(path.read_bytes())) == shown(path.read_bytes())
