"""What happens to a request's body before any view sees it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.template.defaultfilters import filesizeformat
from django.urls import Resolver404, resolve
from django.utils.deprecation import MiddlewareMixin
from gunicorn.http.errors import ParseException

from sciboard.accounts.api_auth import sender_of
from sciboard.competitions.rules import can_organize
from sciboard.config.outages import outage_of
from sciboard.web.errors import error_response
from sciboard.web.odd_input import replace_nul_in
from sciboard.web.requests import is_api
from scoring import Limits

_FORM_OVERHEAD = 64 * 1024
_PIECE_BYTES = 64 * 1024
_DRAIN_SECONDS = 120.0
_OVERSIZED_DRAIN_SECONDS = 1.0


class BodySizeMiddleware(MiddlewareMixin):
    """Refuses a body that is too large before it is stored, and reads what a view left unread."""

    def process_request(self, request: HttpRequest) -> None:
        if _is_chunked(request):
            # Django takes a body of unknown length for an empty one.
            request._stream = request.META["wsgi.input"]

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if request.method != "POST" or (is_api(request) and not sender_of(request)):
            # No view reads such a body.
            return None
        try:
            return _read_form(request, view)
        except (RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent):
            detail = (
                f"A form may have {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files, "
                f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields and "
                f"{_in_words(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)} of text."
            )
            return error_response(request, 413, detail)
        # The last two come from a part whose header names an unusable encoding.
        except (MultiPartParserError, UnreadablePostError, LookupError, ValueError) as error:
            if outage_of(error):
                raise
            return error_response(request, 400, "The form is malformed or cut short. Send it again.")

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """Many clients read no response until they have sent everything, and would see a broken pipe."""
        if (length := _body_length(request)) or _is_chunked(request):
            give_up = time.monotonic() + drain_seconds(length)
            with suppress(UnreadablePostError):
                while time.monotonic() < give_up and _next_piece(request._stream):
                    pass
        return response


def most_from_anybody() -> int:
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + _FORM_OVERHEAD)


def most_from_sender(environ: WSGIEnvironment) -> int:
    """For the web server, before it sets a large body aside."""
    try:
        with _without_body(environ) as request:
            return _limit_on(request, resolve(request.path_info).func)[0] + _FORM_OVERHEAD
    except Resolver404:
        return most_from_anybody()
    except DatabaseError:
        # It may be back by the time that the body is whole.
        return int(settings.LIMITS.upload_bytes + _FORM_OVERHEAD)


def account_of_sender(environ: WSGIEnvironment) -> int | None:
    """For the web server, before it gives an upload a thread."""
    with suppress(DatabaseError), _without_body(environ) as request:
        if sender := sender_of(request):
            return sender.pk
    return None


@contextmanager
def _without_body(environ: WSGIEnvironment) -> Iterator[HttpRequest]:
    request = WSGIRequest({**environ, "CONTENT_TYPE": ""})
    try:
        for middleware in (SessionMiddleware, AuthenticationMiddleware):
            middleware(lambda _: HttpResponse()).process_request(request)
        yield request
    finally:
        connection.close()


def drain_seconds(length: int) -> float:
    """How long a body that is refused is still read."""
    is_bounded = 0 < length <= settings.LIMITS.upload_bytes + _FORM_OVERHEAD
    return _DRAIN_SECONDS if is_bounded else _OVERSIZED_DRAIN_SECONDS


def _read_form(request: HttpRequest, view: object) -> HttpResponse | None:
    limit, advice = _limit_on(request, view)
    with _measured(request, most=limit + _FORM_OVERHEAD) as length:
        if length > limit + _FORM_OVERHEAD:
            return error_response(request, 413, f"The upload is larger than {_in_words(limit)}{advice}")
        replace_nul_in(request.POST)
    return None


def _limit_on(request: HttpRequest, view: object) -> tuple[int, str]:
    """The most bytes, and how the sentence that refuses more goes on."""
    if not (sender := sender_of(request)):
        return settings.DATA_UPLOAD_MAX_MEMORY_SIZE, ", and you are signed out. Sign in, and send it again."
    name = "unpacked_bytes" if hasattr(view, "accepts_datasets") and can_organize(sender) else "upload_bytes"
    advice = f" ({Limits.variable(name)}). Compress it, or keep only the ids and the answers."
    return getattr(settings.LIMITS, name), advice


@contextmanager
def _measured(request: HttpRequest, *, most: int) -> Iterator[int]:
    """The body's length. One that states none is set aside until it ends, or has more than `most` bytes."""
    if not _is_chunked(request):
        yield _body_length(request)
        return
    source = request._stream
    with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE + 2 * _PIECE_BYTES) as copy:
        while copy.tell() <= most and (piece := _next_piece(source)):
            copy.write(piece)
        length = copy.tell()
        copy.seek(0)
        request._stream, request.META["CONTENT_LENGTH"] = cast(BinaryIO, copy), str(length)
        try:
            yield length
        finally:
            request._stream = source
            del request.META["CONTENT_LENGTH"]


def _next_piece(source: BinaryIO) -> bytes:
    """Not through `request.read`, after which Django would parse no form."""
    try:
        return source.read(_PIECE_BYTES)
    except (OSError, ParseException) as error:
        raise UnreadablePostError from error


def _is_chunked(request: HttpRequest) -> bool:
    return "chunked" in request.META.get("HTTP_TRANSFER_ENCODING", "").lower()


def _body_length(request: HttpRequest) -> int:
    length = request.META.get("CONTENT_LENGTH") or ""
    return int(length) if length.isdecimal() else 0


def _in_words(size: int) -> str:
    return filesizeformat(size).replace("\xa0", " ")
