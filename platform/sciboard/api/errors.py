"""Every error of the API has the same shape."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    JsonResponse,
)
from django.urls import URLPattern, URLResolver
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, ValidationError

from sciboard.errors import Declined, RateLimited
from sciboard.web.errors import not_found, too_many
from scoring import Refusal
from scoring.errors import FileTooLarge


class ProblemOut(Schema):
    where: str
    what: str
    fix: str


class ErrorOut(Schema):
    detail: str
    problems: list[ProblemOut] = []


def errors(*statuses: int) -> dict[int, type[ErrorOut]]:
    return dict.fromkeys(statuses, ErrorOut)


class UniformErrorsAPI(NinjaAPI):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        handlers: dict[type[Exception], Any] = {
            AuthenticationError: _unauthenticated,
            Declined: _declined,
            Http404: not_found,
            RateLimited: _limited,
            Refusal: _refused,
            ValidationError: _malformed,
        }
        for error, handler in handlers.items():
            self.add_exception_handler(error, handler)

    @property
    def urls(self) -> tuple[list[URLResolver | URLPattern], str, str]:
        """A wrong method is refused before any exception handler is asked."""
        patterns, app_name, namespace = super().urls
        for pattern in patterns:
            if isinstance(pattern, URLPattern):
                pattern.callback = _explaining_wrong_methods(pattern.callback)
        return patterns, app_name, namespace


def _explaining_wrong_methods(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    # No change through the API rests on a cookie.
    @csrf_exempt
    def explaining(request: HttpRequest, **arguments: object) -> HttpResponseBase:
        response = view(request, **arguments)
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        detail = f"This address takes {response['Allow']}, not {request.method}."
        return JsonResponse({"detail": detail}, status=405, headers={"Allow": response["Allow"]})

    return explaining


def _unauthenticated(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    detail = "Send a valid token, as the header `Authorization: Bearer TOKEN`."
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})


def _declined(request: HttpRequest, reason: Declined) -> HttpResponse:
    return JsonResponse({"detail": str(reason)}, status=reason.http_status)


def _limited(request: HttpRequest, limit: RateLimited) -> HttpResponse:
    return too_many(request, limit.what, limit.seconds)


def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    body = {"detail": str(refusal), "problems": [asdict(problem) for problem in refusal.problems]}
    return JsonResponse(body, status=413 if isinstance(refusal, FileTooLarge) else 422)


def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    detail = " ".join(f"`{problem['loc'][-1]}`: {problem['msg']}." for problem in error.errors)
    return JsonResponse({"detail": detail}, status=422)
