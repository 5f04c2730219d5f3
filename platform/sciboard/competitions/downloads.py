"""A split's inputs and images, for teams and for pages."""

import csv
import json
from collections.abc import Iterator
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from sciboard.competitions.inputs import input_records
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Image, Phase, Split
from sciboard.competitions.parts import items_as_given_out
from sciboard.competitions.rules import can_explore
from sciboard.web.downloads import attachment, zip_attachment


def template_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    """Every id of the split, each with an empty answer."""
    phase = _phase_with_inputs(request, slug, phase_slug)
    response = attachment(f"{slug}-{phase_slug}-template.csv", "text/csv; charset=utf-8")
    writer = csv.writer(response)
    writer.writerow([phase.benchmark.id_field, phase.benchmark.prediction_field])
    writer.writerows([item.id, ""] for item in items_as_given_out(phase.split))
    return response


def inputs_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponse:
    records = input_records(_phase_with_inputs(request, slug, phase_slug).split)
    content = json.dumps(records, ensure_ascii=False, indent=1)
    return attachment(f"{slug}-{phase_slug}-inputs.json", "application/json", content)


def images_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    split = _phase_with_inputs(request, slug, phase_slug).split
    return zip_attachment(
        f"{slug}-{phase_slug}-images.zip", image_members(split, aliased=not split.gold_is_public)
    )


def image_members(split: Split, *, aliased: bool) -> Iterator[tuple[str, bytes]]:
    """In the order of their random aliases, because the order of the names can tell answers too."""
    for one in split.images.order_by("alias"):
        path = PurePosixPath(one.name.replace("\\", "/"))
        yield (
            one.alias if aliased else "/".join(part for part in path.parts if part not in {"/", ".."}),
            image_bytes(one),
        )


def image_bytes(stored: Image) -> bytes:
    with default_storage.open(stored.file) as file:
        content: bytes = file.read()
    return content


def _phase_with_inputs(request: HttpRequest, slug: str, phase_slug: str) -> Phase:
    phase = find_phase(request.user, slug, phase_slug)
    if not can_explore(request.user, phase):
        raise Http404
    return phase
