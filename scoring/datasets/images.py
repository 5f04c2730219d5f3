"""Checking and shrinking one image."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from PIL import Image, ImageOps, UnidentifiedImageError

from scoring.benchmark import Benchmark
from scoring.data import Item
from scoring.errors import Problem, Refusal

MAX_PIXELS = 64_000_000
#: By Pillow's name for the format. An MPO is a JPEG with further frames, as cameras write them.
_EXTENSIONS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "WEBP": "webp", "GIF": "gif"}
_DECODERS = ("JPEG", "PNG", "WEBP", "GIF")
_JPEG_START = b"\xff\xd8\xff"


@dataclass(frozen=True)
class CheckedImage:
    data: bytes = field(repr=False)
    content_type: str
    #: Without a dot, and from the content: real files are often misnamed.
    extension: str
    width: int
    height: int


def image_names(benchmark: Benchmark, item: Item) -> list[str]:
    """The files that an item's image fields name, each once."""
    values = (item.fields.get(name) for name in benchmark.image_fields)
    names = (one for value in values for one in (value if isinstance(value, list) else [value]))
    return list(dict.fromkeys(name for name in names if isinstance(name, str) and name.strip()))


def check_image(data: bytes, name: str) -> CheckedImage:
    """Decode an image in full, and refuse it by name unless a browser can safely show it."""
    with decoded(data, name) as image:
        return _checked(data, str(image.format), image.size)


def bounded_image(data: bytes, longest_side: int) -> CheckedImage:
    """An upright RGB copy on white, without metadata. It is never enlarged."""
    flat, buffer = on_white(data, longest_side), io.BytesIO()
    output_format = "JPEG" if data.startswith(_JPEG_START) else "PNG"
    flat.save(buffer, output_format, quality=90)
    return _checked(buffer.getvalue(), output_format, flat.size)


def on_white(data: bytes, longest_side: int) -> Image.Image:
    """The pixels of `bounded_image`."""
    with decoded(data, "image") as image:
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):
            # Converting would clip 16-bit greys to white instead of scaling them.
            upright = upright.point(lambda grey: grey / 256)
        small = upright.convert("RGBA")
    small.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", small.size, "white")
    flat.paste(small, mask=small)
    return flat


def _checked(data: bytes, pillow_format: str, size: tuple[int, int]) -> CheckedImage:
    extension = _EXTENSIONS[pillow_format]
    return CheckedImage(data, f"image/{extension.replace('jpg', 'jpeg')}", extension, *size)


@contextmanager
def decoded(data: bytes, name: str) -> Iterator[Image.Image]:
    """The first frame. Any error, also within the block, becomes a refusal."""
    try:
        with Image.open(io.BytesIO(data), formats=_DECODERS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        what = f"The image has more than {MAX_PIXELS:,} pixels."
        raise Refusal(Problem(what, "Scale it down.", name)) from None
    except UnidentifiedImageError:
        what = "This is not a JPEG, PNG, WebP or GIF image."
        raise Refusal(Problem(what, "Export it as PNG.", name)) from None
    except Exception as error:  # Pillow's decoders report damage with many kinds of error.
        raise Refusal(Problem("The image is damaged or cut short.", "Export it again.", name)) from error
