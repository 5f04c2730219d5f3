"""A competition's Data page, for programs."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from ninja import Field, Router, Schema

from sciboard.accounts.api_auth import TOKEN_IS_OPTIONAL, anyone
from sciboard.api.competitions import file_route
from sciboard.api.errors import errors
from sciboard.competitions.lookup import find_competition
from sciboard.data_releases import views
from sciboard.data_releases.listing import listing_shown_to
from sciboard.data_releases.rules import attachment_is_out
from sciboard.web.addresses import absolute_url

router = Router(auth=anyone, tags=["Competitions"])

_DATA = "/competitions/{slug}/data"


class FileOut(Schema):
    name: str
    url: str
    size: int | None = Field(description="In bytes. Null, like `sha256`, until the file is built.")
    sha256: str | None


class SplitOut(Schema):
    name: str
    track: str
    has_answers: bool
    released_at: datetime | None
    files: list[FileOut] = Field(description="Empty until the split is released.")


class AttachmentOut(FileOut):
    description: str
    released_at: datetime | None


class DataOut(Schema):
    splits: list[SplitOut]
    files: list[AttachmentOut] = Field(description="The attached files that are released.")


@router.get(_DATA, response={200: DataOut, **errors(401, 404, 429)}, openapi_extra=TOKEN_IS_OPTIONAL)
def get_data(request: HttpRequest, slug: str) -> dict[str, Any]:
    """The splits and the attached files of the Data page."""
    competition = find_competition(request.user, slug)

    def url(route: str, *keys: object) -> str:
        return absolute_url(request, reverse(f"api:{route}", args=[slug, *keys]))

    splits = [
        {
            "name": one.split.name,
            "track": one.split.track.slug,
            "has_answers": one.split.gold_is_public,
            "released_at": one.released_at,
            "files": [
                asdict(file) | {"url": url("get_split_file", one.split.pk, file.name)} for file in one.files
            ],
        }
        for one in listing_shown_to(request.user, competition)
    ]
    files = [
        vars(one) | {"url": url("get_attachment", one.name)}
        for one in competition.attachments.prefetch_related("competition__organizers")
        if attachment_is_out(request.user, one)
    ]
    return {"splits": splits, "files": files}


@router.get(f"{_DATA}/splits/{{int:pk}}/{{file_name}}", **file_route("application/octet-stream"))
def get_split_file(request: HttpRequest, slug: str, pk: int, file_name: str) -> HttpResponseBase:
    """A split's `inputs.json`, `images.zip` or `template.csv`."""
    return views.split_file(request, slug, pk, file_name)


@router.get(f"{_DATA}/files/{{name}}", **file_route("application/octet-stream"))
def get_attachment(request: HttpRequest, slug: str, name: str) -> HttpResponseBase:
    """A file that the organizers attached."""
    return views.attachment_file(request, slug, name)
