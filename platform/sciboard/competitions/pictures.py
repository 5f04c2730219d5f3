"""The logo, the banner and the images in pages."""

import hashlib
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

from anyascii import anyascii
from django.db import transaction
from django.utils.text import slugify

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock, remove
from sciboard.competitions.models import Competition, Picture
from sciboard.config.storage import NewFiles, new_files
from sciboard.errors import Declined
from scoring import Refusal
from scoring.datasets import bounded_image, without_metadata
from scoring.datasets.images import MAX_PIXELS, CheckedImage, check_image

MOST_MEGABYTES = 5
MOST_PICTURES = 100
#: The fields of a competition that name one of its pictures.
ROLES = ("logo", "banner")
_PLAIN_NAME = re.compile(r"\w[\w.-]{0,70}\.(png|jpe?g|webp|gif)", re.ASCII | re.IGNORECASE)


def read_picture(file: IO[bytes], name: str) -> CheckedImage:
    """Checked, and without metadata: a photograph's can tell where it was taken."""
    content = file.read(MOST_MEGABYTES * 2**20 + 1)
    if len(content) > MOST_MEGABYTES * 2**20:
        raise Declined(f"{name} is larger than {MOST_MEGABYTES} MB. Scale it down.")
    image = check_image(content, name)
    try:
        return replace(image, data=without_metadata(content))
    except Refusal:
        # It decodes, though its structure is faulty.
        return bounded_image(content, MAX_PIXELS)


def add_picture(*, competition: Competition, image: CheckedImage, name: str, actor: User | None) -> Picture:
    """For pages. A name that Markdown and addresses cannot take as it is becomes one that they can."""
    if not _PLAIN_NAME.fullmatch(name):
        stem = slugify(anyascii(PurePosixPath(name).stem))[:60] or "image"
        name = f"{stem}.{image.extension}"
    with new_files() as files, transaction.atomic():
        lock(competition)
        if competition.pictures.filter(name__iexact=name).exists():
            raise Declined(f"There is an image {name} already. Remove that one first, or rename your file.")
        if competition.pictures.count() >= MOST_PICTURES:
            raise Declined(f"A competition can have {MOST_PICTURES} images in its pages. Remove one first.")
        record_change(competition, actor=actor, action=f"Added the image {name}")
        return _store(competition, name, image, files)


@transaction.atomic
def remove_picture(*, picture: Picture, actor: User | None) -> None:
    record_change(picture.competition, actor=actor, action=f"Removed the image {picture}")
    remove(picture, files=[picture.file])


def set_picture(
    *, competition: Competition, role: str, image: CheckedImage | None, actor: User | None, files: NewFiles
) -> None:
    """Replace or remove the logo or the banner. Its name follows its content, as link previews are cached."""
    name = f"{role}-{hashlib.sha256(image.data).hexdigest()[:12]}.{image.extension}" if image else ""
    with transaction.atomic():
        lock(competition)
        stored = Competition.objects.filter(pk=competition.pk)
        if (before := getattr(stored.get(), role)) == name:
            return
        for picture in competition.pictures.filter(name__in=[before, name]):
            remove(picture, files=[picture.file])
        if image:
            _store(competition, name, image, files)
        stored.update(**{role: name})
        record_change(competition, actor=actor, action=f"Changed the {role}", changes={role: (before, name)})


def picture_files(competition: Competition) -> list[str]:
    return list(competition.pictures.values_list("file", flat=True))


def _store(competition: Competition, name: str, image: CheckedImage, files: NewFiles) -> Picture:
    file = files.save("pictures", image.data)
    return competition.pictures.create(name=name, file=file, content_type=image.content_type)
