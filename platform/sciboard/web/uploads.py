"""What happens to a request's body before any view sees it."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar

from django.conf import settings
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest, HttpResponse, HttpResponseBase, UnreadablePostError
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from sciboard.web.errors import error_response
from scoring import Limits

_ARRIVAL = "sciboard.arrived_at"
_FORM_OVERHEAD = 64 * 1024
_DRAIN_SECONDS = 120.0
_OVERSIZED_DRAIN_SECONDS = 1.0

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
    """Let a view take a body as large as an unpacked file may be: archives of images are."""
    view.body_limit = "unpacked_bytes"  # type: ignore[attr-defined]
    return view


class BodySizeMiddleware(MiddlewareMixin):
    """Refuses a body that is too large before any of it is stored, and reads what a view left unread."""

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        name = getattr(view, "body_limit", "upload_bytes")
        limit, length = getattr(settings.LIMITS, name), _body_length(request)
        if length <= limit + _FORM_OVERHEAD:
            return None
        detail = (
            f"The upload has {filesizeformat(length)}, and the limit is {filesizeformat(limit)} "
            f"({Limits.variable(name)}). Compress it, or keep only the ids and the answers."
        )
        return error_response(request, 413, detail.replace("\xa0", " "))

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """Many clients read no answer until they have sent everything, and would see a broken pipe."""
        if length := _body_length(request):
            is_oversized = length > settings.LIMITS.upload_bytes + _FORM_OVERHEAD
            give_up = time.monotonic() + (_OVERSIZED_DRAIN_SECONDS if is_oversized else _DRAIN_SECONDS)
            with suppress(UnreadablePostError):
                while time.monotonic() < give_up and request.read(1 << 20):
                    pass
        return response


def _body_length(request: HttpRequest) -> int:
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) if length.isdecimal() else 0
