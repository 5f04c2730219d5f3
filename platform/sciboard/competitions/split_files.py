"""What teams download of a split: the template, the inputs and the images. Jobs build each once."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple, TypedDict

from django.db.models import Count, Max

from sciboard.competitions.gold import first_version_of_items
from sciboard.competitions.images import image_as_given_out
from sciboard.competitions.inputs import input_records
from sciboard.competitions.loading import split_of_job
from sciboard.competitions.models import Split
from sciboard.competitions.parts import items_as_given_out
from sciboard.competitions.rules import competition_scope
from sciboard.errors import DamagedFile
from sciboard.jobs.downloads import as_download, download_kind
from sciboard.jobs.models import Job
from sciboard.web.downloads import zip_chunks
from scoring.benchmark import Progress


class Edition(TypedDict):
    """All that a split's items, as they are given out, depend on."""

    split: int
    gold: int | None
    signature: str
    gold_is_public: bool
    gives_optional_inputs: bool


def template_download(split: Split) -> Job:
    return _named(split, "template.csv", build_template.job("", "", edition=_edition(split)))


def inputs_download(split: Split) -> Job:
    return _named(
        split, "inputs.json", build_inputs.job("", "", edition=_edition(split), images=_images(split))
    )


def images_download(split: Split) -> Job:
    job = build_images.job("", "", split_id=split.pk, aliased=not split.gold_is_public, images=_images(split))
    job.is_long = True
    return _named(split, "images.zip", job)


class GivenFile(NamedTuple):
    download: Callable[[Split], Job]
    content_type: str


FILES = {
    "inputs.json": GivenFile(inputs_download, "application/json"),
    "images.zip": GivenFile(images_download, "application/zip"),
    "template.csv": GivenFile(template_download, "text/csv; charset=utf-8"),
}


@download_kind("build_template", is_permanent=True)
def build_template(progress: Progress, *, edition: Edition) -> Iterator[bytes]:
    """Every id of the split, each with an empty answer."""
    split, text = _split_as_in(edition), io.StringIO()
    progress("Listing the ids", 0, 0)
    writer = csv.writer(text)
    writer.writerow([split.benchmark.id_field, split.benchmark.prediction_field])
    writer.writerows([item.id, ""] for item in items_as_given_out(split))
    yield text.getvalue().encode()


@download_kind("build_inputs", is_permanent=True)
def build_inputs(progress: Progress, *, edition: Edition, images: object) -> Iterator[bytes]:
    progress("Listing the items", 0, 0)
    yield json.dumps(input_records(_split_as_in(edition)), ensure_ascii=False, indent=1).encode()


@download_kind("build_images", is_permanent=True)
def build_images(progress: Progress, *, split_id: int, aliased: bool, images: object) -> Iterator[bytes]:
    """In the order of their random aliases, because the order of the names can tell answers too."""
    rows = split_of_job(split_id).images.order_by("alias").values_list("alias", "name", "file")

    def members() -> Iterator[tuple[str, bytes]]:
        damaged = []
        for done, (alias, name, file) in enumerate(rows):
            progress("Packing the images", done, len(rows))
            parts = PurePosixPath(name.replace("\\", "/")).parts
            path = alias if aliased else "/".join(one for one in parts if one not in {"/", ".."})
            try:
                yield path, image_as_given_out(file)
            except DamagedFile:
                damaged.append(path)
        if damaged:
            yield (
                "DAMAGED.txt",
                "\n".join(["These are damaged on the site. Please tell the organizers.", *damaged]).encode(),
            )

    return zip_chunks(members())


def _named(split: Split, name: str, job: Job) -> Job:
    job.title, job.scope = f"{split}-{name}", competition_scope(split.track.competition_id)
    return as_download(job, subject=str(split.pk))


def _edition(split: Split) -> Edition:
    return Edition(
        split=split.pk,
        gold=first_version_of_items(split),
        signature=split.benchmark.signature,
        gold_is_public=split.gold_is_public,
        gives_optional_inputs=split.gives_optional_inputs,
    )


def _images(split: Split) -> object:
    """Changes whenever they do, as an image is only ever added."""
    return split.images.aggregate(count=Count("pk"), last=Max("pk"))


def _split_as_in(edition: Edition) -> Split:
    """Whatever has changed since, a file that was ordered for hidden gold must not hold answers."""
    split = split_of_job(edition["split"])
    split.gold_id = edition["gold"]
    split.gold_is_public = edition["gold_is_public"]
    split.gives_optional_inputs = edition["gives_optional_inputs"]
    return split
