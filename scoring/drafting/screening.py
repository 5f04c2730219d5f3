"""Which figures are unreadable, small, or copies of another. One image is in memory at a time."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import imagehash
import numpy as np

from scoring.benchmark import Progress, no_progress
from scoring.datasets.images import CheckedImage, on_white
from scoring.drafting.figures import Figure
from scoring.errors import Refusal

_LEAST_PIXELS, _LEAST_SIDE = 300 * 200, 100
#: The hash has the square of this in bits. With the usual 64, different charts of one layout collide.
_HASH_SIDE = 16
_MOST_DIFFERING_BITS = 28
_HASHED_SIDE = 512


class Flaw(StrEnum):
    MISSING = "missing"
    UNREADABLE = "unreadable"
    LOW_RESOLUTION = "low resolution"
    DUPLICATE = "duplicate"
    NEAR_DUPLICATE = "near duplicate"


@dataclass
class Screened:
    figure: Figure
    #: Of the file. Empty if it is missing or unreadable.
    sha256: str = ""
    #: Each with its particulars.
    flaws: dict[Flaw, str] = field(default_factory=dict)
    #: The image that it repeats.
    original: str = ""


def screen(
    figures: Sequence[Figure], read: Callable[[str], CheckedImage | None], progress: Progress = no_progress
) -> list[Screened]:
    screened = [Screened(figure) for figure in figures]
    readable: list[tuple[int, Screened, bytes]] = []
    for done, one in enumerate(screened, start=1):
        try:
            if image := read(one.figure.image):
                readable.append((image.width * image.height, one, _perceptual_hash(image)))
                one.sha256 = hashlib.sha256(image.data).hexdigest()
                if image.width * image.height < _LEAST_PIXELS or min(image.width, image.height) < _LEAST_SIDE:
                    one.flaws[Flaw.LOW_RESOLUTION] = f"It has {image.width} × {image.height} pixels."
            else:
                one.flaws[Flaw.MISSING] = "No file has this name, or several have."
        except Refusal as refusal:
            one.flaws[Flaw.UNREADABLE] = " ".join(problem.what for problem in refusal.problems)
        progress("Checking the images", done, len(screened))
    # The largest of several copies counts as the original.
    readable.sort(key=lambda entry: -entry[0])
    _mark_copies([one for _, one, _ in readable], b"".join(bits for _, _, bits in readable), progress)
    return screened


def _perceptual_hash(image: CheckedImage) -> bytes:
    return np.packbits(imagehash.phash(on_white(image.data, _HASHED_SIDE), _HASH_SIDE).hash).tobytes()


def _mark_copies(screened: Sequence[Screened], hashes: bytes, progress: Progress) -> None:
    words = np.frombuffer(hashes, np.uint64).reshape(len(screened), _HASH_SIDE**2 // 64)
    firsts: dict[str, Screened] = {}
    for place, one in enumerate(screened):
        if (first := firsts.setdefault(one.sha256, one)) is not one:
            one.original = first.figure.image
            one.flaws[Flaw.DUPLICATE] = f"It is the same file as {one.original}."
        elif place:
            distances = np.bitwise_count(words[:place] ^ words[place]).sum(axis=1)
            if distances.min() <= _MOST_DIFFERING_BITS:
                one.original = screened[int(distances.argmin())].figure.image
                one.flaws[Flaw.NEAR_DUPLICATE] = f"It looks like {one.original}."
        progress("Looking for duplicates", place + 1, len(screened))
