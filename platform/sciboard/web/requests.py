"""Small questions about a request."""

from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme


def next_url(request: HttpRequest) -> str | None:
    url = request.GET.get("next")
    return url if url and url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else None


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
