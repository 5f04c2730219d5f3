"""Error responses: JSON for the API, a page for everybody else."""

import sys
from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from sciboard.config.outages import Outage, outage_of
from sciboard.errors import DamagedFile
from sciboard.web.requests import is_api


def error_response(request: HttpRequest, status: int, detail: str, title: str = "") -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": detail}, status=status)
    return render(
        request, "error.html", {"title": title or HTTPStatus(status).phrase, "detail": detail}, status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _without_database(
        request, 400, "The request is malformed, or names a host that is not SCIBOARD_URL."
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, "Your account may not do this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, "There is nothing at this address, or it is not yours to see.")


def server_error(request: HttpRequest) -> HttpResponse:
    outage = outage_of(sys.exception())
    if outage is None:
        return _without_database(request, 500, "Something failed on our side. Please try again in a moment.")
    if outage is Outage.DISK_FULL:
        _delete_partial_upload(request)
        advice = (
            "Nothing was stored or charged. Please tell the organizers, and try again when there is room."
        )
        return _without_database(request, 507, f"{outage.value}. {advice}")
    advice = "Please try again in a moment. Sending your latest upload again costs no quota."
    response = _without_database(request, 503, f"{outage.value}. {advice}")
    response["Retry-After"] = "5"
    return response


def _delete_partial_upload(request: HttpRequest) -> None:
    """Django would leave the temporary file to the garbage collector."""
    for handler in request.upload_handlers:
        with suppress(OSError):
            handler.upload_interrupted()


def _without_database(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": detail}, status=status)
    page = render_to_string("error.html", {"title": HTTPStatus(status).phrase, "detail": detail})
    return HttpResponse(page, status=status)


def too_many(request: HttpRequest, what: str = "attempts", seconds: int = 60) -> HttpResponse:
    """The defaults are for allauth's own limits, which count by the minute."""
    detail = f"Rate limit: too many {what} in a short time. Nothing was changed. Try again in {seconds} s."
    response = error_response(request, 429, detail)
    response["Retry-After"] = seconds
    return response


class DamagedFileMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, DamagedFile):
            return None
        response = error_response(request, error.http_status, str(error), title="Damaged file")
        # It will be repaired.
        add_never_cache_headers(response)
        return response
