"""Storing the images that a split's items name."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from django.conf import settings

from sciboard.competitions.gold import current_gold
from sciboard.competitions.models import Image, Split
from sciboard.competitions.models.data import random_key
from sciboard.config.storage import NewFiles, load_bytes, new_files
from scoring import Refusal
from scoring.benchmark import Progress, no_progress
from scoring.datasets import bounded_image, image_names, open_images, without_metadata
from scoring.datasets.images import MAX_PIXELS, CheckedImage

_EXAMPLES = 3


def add_images(*, split: Split, source: Path | BinaryIO, progress: Progress = no_progress) -> list[str]:
    """Store the split's missing images from a folder or zip. Returns warnings about unusable ones."""
    wanted = missing_images(split)
    images, unusable = [], []
    with new_files() as files, open_images(source, settings.LIMITS, names=_named(split)) as found:
        for done, name in enumerate(wanted, start=1):
            progress(f"Checking the images of {split}", done, len(wanted))
            try:
                image = found.read(name)
            except Refusal as refusal:
                unusable.append(str(refusal))
                continue
            if image:
                images.append(stored_image(name, image, files))
                images[-1].split = split
        Image.objects.bulk_create(images, batch_size=500, ignore_conflicts=True)
    return [f"{len(unusable):,} images cannot be used: {_first_few(unusable)}"] if unusable else []


def stored_image(name: str, image: CheckedImage, files: NewFiles) -> Image:
    """A row that is not saved yet and has no split, and whose file is."""
    return Image(
        name=name,
        alias=f"{random_key()}.{image.extension}",
        file=files.save("images", image.data),
        content_type=image.content_type,
        width=image.width,
        height=image.height,
    )


def missing_images(split: Split) -> list[str]:
    stored = set(split.images.values_list("name", flat=True))
    return [name for name in _named(split) if name not in stored]


def missing_image_warnings(split: Split) -> list[str]:
    if missing := missing_images(split):
        return [f"{len(missing):,} images are missing: {_first_few(missing)}. Scoring does not need them."]
    return []


def _named(split: Split) -> list[str]:
    items = current_gold(split).items
    return list(dict.fromkeys(name for item in items for name in image_names(split.benchmark, item)))


def _first_few(texts: Sequence[str]) -> str:
    return "; ".join(texts[:_EXAMPLES]) + ("; …" if len(texts) > _EXAMPLES else "")


def image_as_given_out(file: str) -> bytes:
    """Without metadata, which could tell an altered figure from its original. The stored file keeps it."""
    content = load_bytes(file)
    try:
        return without_metadata(content)
    except Refusal:
        # It was accepted because it decodes, though its structure is faulty.
        return bounded_image(content, MAX_PIXELS).data
