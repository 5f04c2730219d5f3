"""An image without its metadata, which can tell an altered figure from its original."""

import struct

from PIL import ExifTags, Image, ImageSequence

from scoring.datasets.images import decoded
from scoring.datasets.metadata.gif import bare_gif
from scoring.datasets.metadata.jpeg import bare_jpeg
from scoring.datasets.metadata.png import bare_png
from scoring.datasets.metadata.webp import bare_webp


def without_metadata(data: bytes) -> bytes:
    """The same pixels in the same format, and only what is needed to show them. Raises `Refusal`."""
    with decoded(data, "image") as image:
        exif = _orientation_alone(image)
        if image.format in ("JPEG", "MPO"):
            return bare_jpeg(data, exif)
        for frame in ImageSequence.Iterator(image):
            frame.load()
        if image.format == "PNG":
            return bare_png(data, image, exif)
        return bare_webp(data, exif) if image.format == "WEBP" else bare_gif(data)


def _orientation_alone(image: Image.Image) -> bytes:
    """EXIF that says only which way is up. Empty for an upright image."""
    # Not `getexif`, which also reads XMP: browsers do not.
    exif = Image.Exif()
    try:
        exif.load(image.info.get("exif", b""))
        orientation = exif.get(ExifTags.Base.Orientation)
    except (SyntaxError, ValueError, struct.error):
        return b""
    if orientation is None or orientation not in range(2, 9):
        return b""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = int(orientation)
    return exif.tobytes().removeprefix(b"Exif\0\0")
