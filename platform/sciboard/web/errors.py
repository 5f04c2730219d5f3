"""Error answers: JSON for the API, a page for everybody else."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from sciboard.web.requests import is_api


def error_response(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": detail}, status=status)
    return render(
        request, "error.html", {"title": HTTPStatus(status).phrase, "detail": detail}, status=status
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
    return _without_database(request, 500, "Something failed on our side. Please try again in a moment.")


def _without_database(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": detail}, status=status)
    page = render_to_string("error.html", {"title": HTTPStatus(status).phrase, "detail": detail})
    return HttpResponse(page, status=status)
