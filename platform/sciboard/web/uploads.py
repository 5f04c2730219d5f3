"""What a view needs to know of an upload, and says of the uploads that it takes."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest
from django.utils import timezone

_ARRIVAL = "sciboard.arrived_at"


View = TypeVar("View", bound=Callable[..., Any])


class ArrivalClock(FileUploadHandler):
    """Notes when the last byte came in, which is what a deadline judges."""

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        if self.request:
            self.request.META[_ARRIVAL] = timezone.now()


def arrival_time(request: HttpRequest) -> datetime:
    arrived: datetime = request.META[_ARRIVAL]
    return arrived


def accepts_datasets(view: View) -> View:
    """Let organizers send a view a body as large as an unpacked file may be: archives of images are."""
    view.accepts_datasets = True  # type: ignore[attr-defined]
    return view
