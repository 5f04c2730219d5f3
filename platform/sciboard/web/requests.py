"""Small questions about a request."""

from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from sciboard.accounts.models import User


class SignedInRequest(HttpRequest):
    """The type of a request that has passed `login_required` or the API's authentication."""

    user: User


def next_url(request: HttpRequest) -> str | None:
    url = request.GET.get("next")
    return url if url and url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else None


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
