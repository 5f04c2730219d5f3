"""What a view needs to know of an upload, and says of the uploads that it takes."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest
from django.utils import timezone

#: What the site's own web server adds to a request.
ARRIVAL, WAIT_FOR_TURN = "sciboard.arrived_at", "sciboard.waited_seconds"


View = TypeVar("View", bound=Callable[..., Any])


class ArrivalClock(FileUploadHandler):
    """Notes when the last byte came in, which is what a deadline judges, unless the web server has."""

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        if self.request and not self.request.META.get(ARRIVAL):
            self.request.META[ARRIVAL] = timezone.now()


def arrival_time(request: HttpRequest) -> datetime:
    arrived: datetime = request.META[ARRIVAL]
    return arrived


def accepts_datasets(view: View) -> View:
    """Let organizers send a view a body as large as an unpacked file may be: archives of images are."""
    view.accepts_datasets = True  # type: ignore[attr-defined]
    return view
