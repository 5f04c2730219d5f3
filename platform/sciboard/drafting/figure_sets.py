"""Storing an organizer's figures, and choosing among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q, QuerySet

from sciboard.accounts.models import User
from sciboard.competitions.changes import record_change
from sciboard.competitions.editing import lock
from sciboard.competitions.images import stored_image
from sciboard.competitions.models import Image, Split, Track
from sciboard.config.storage import NewFiles
from sciboard.drafting.models import Figure
from sciboard.errors import Declined
from sciboard.record_files import record_file
from scoring.benchmark import Progress
from scoring.datasets import open_images
from scoring.datasets.images import CheckedImage
from scoring.drafting.figures import read_figures
from scoring.drafting.questions import has_question_types
from scoring.drafting.screening import Flaw, Screened, screen
from scoring.run import naming_file

_HAS_FLAW = Q(flaws__has_any_keys=[str(flaw) for flaw in Flaw])
#: What the contact sheet can be narrowed to.
SELECTIONS = {
    "all": Q(pk__isnull=False),
    "included": Q(is_excluded=False, image__isnull=False),
    "excluded": Q(is_excluded=True, image__isnull=False),
    "flagged": _HAS_FLAW,
    **{flaw.name.lower(): Q(flaws__has_key=str(flaw)) for flaw in Flaw},
}


@dataclass(frozen=True)
class NewFigures:
    """Their files are stored, and their rows not yet."""

    screened: Sequence[Screened]
    images: dict[str, Image]
    warnings: Sequence[str]

    def save(self, split: Split) -> None:
        for image in self.images.values():
            image.split = split
        Image.objects.bulk_create(self.images.values(), batch_size=500)
        rows = (
            Figure(
                split=split,
                name=one.figure.image,
                details=dict(one.figure.details),
                image=self.images[one.figure.image] if one.sha256 else None,
                image_sha256=one.sha256,
                flaws=one.flaws,
                original=self.images.get(one.original),
                is_excluded=one.figure.is_excluded,
            )
            for one in self.screened
        )
        Figure.objects.bulk_create(rows, batch_size=500)


def check_takes_figures(track: Track) -> None:
    if not has_question_types(track.benchmark):
        raise Declined("Questions can be drafted only for a SciVQA track.")


def stored_figures(
    table: Path | BinaryIO, source: Path | BinaryIO, files: NewFiles, progress: Progress
) -> NewFigures:
    with naming_file("The table"):
        figures, warnings = read_figures(table, settings.LIMITS)
    images: dict[str, Image] = {}
    with open_images(source, settings.LIMITS, names=[figure.image for figure in figures]) as found:

        def read_and_store(name: str) -> CheckedImage | None:
            if image := found.read(name):
                images[name] = stored_image(name, image, files)
            return image

        screened = screen(figures, read_and_store, progress)
    if not images:
        first = f"{figures[0].image}: {' '.join(screened[0].flaws.values())}"
        raise Declined(f"None of the images that the table names can be used. {first}")
    return NewFigures(screened, images, warnings)


def included_figures(split: Split) -> QuerySet[Figure]:
    return split.figures.filter(SELECTIONS["included"])


def figure_counts(split: Split) -> dict[str, int]:
    """Of each selection."""
    return split.figures.aggregate(**{name: Count("pk", filter=rule) for name, rule in SELECTIONS.items()})


@transaction.atomic
def set_excluded(*, split: Split, figures: QuerySet[Figure], is_excluded: bool, actor: User) -> int:
    """Returns how many it changed. One without a usable image is never drafted, whatever it says."""
    lock(split.track.competition)
    others = figures.filter(split=split, image__isnull=False, is_excluded=not is_excluded)
    first = others.first()
    if count := others.update(is_excluded=is_excluded):
        what = f"the figure {first}" if count == 1 else f"{count:,} figures"
        action = f"{'Excluded' if is_excluded else 'Included'} {what} of {split}"
        record_change(split.track.competition, actor=actor, action=action)
    return count


def figures_file(split: Split) -> bytes:
    """JSON that `stored_figures` reads as the same set."""
    records = (
        {"image_file": one.name, "caption": "", **one.details, "exclude": one.is_excluded}
        for one in split.figures.all()
    )
    return record_file((), records, ".json")
