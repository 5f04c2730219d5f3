"""Which rate limits a request counts against, and the response once one is reached."""

from collections.abc import Iterator
from ipaddress import ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from sciboard.accounts.api_auth import sender_of
from sciboard.errors import RateLimited
from sciboard.operations.rate_counts import spend
from sciboard.web.errors import too_many
from sciboard.web.requests import is_api

_LIMIT_BY_FORM = {
    "account_login": "sign_ins",
    "account_signup": "sign_ups",
    "socialaccount_signup": "sign_ups",
    "account_reset_password": "resets",
    "account_reset_password_from_key": "resets",
}
_IN_WORDS = {
    "sign_ins": "sign-ins from this network",
    "sign_ups": "sign-ups from this network",
    "resets": "password resets from this network",
    "uploads": "uploads from this account",
    "api": "requests from this account",
    "anonymous_api": "requests from this network",
}


class RateLimitMiddleware(MiddlewareMixin):
    """Responds before the body is read, so it stands before every middleware that reads it."""

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        for limit, caller in _limits_on(request):
            per_minute = settings.RATE_LIMITS[limit]
            if per_minute and (seconds := spend(limit, caller, per_minute=per_minute)):
                return too_many(request, _IN_WORDS[limit], seconds)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return too_many(request, error.what, error.seconds) if isinstance(error, RateLimited) else None


def _limits_on(request: HttpRequest) -> Iterator[tuple[str, str]]:
    """Teams share addresses, so an account is counted by itself wherever there is one."""
    if is_api(request):
        sender = sender_of(request)
        yield ("api", str(sender.pk)) if sender else ("anonymous_api", _network_of(request))
    if request.method != "POST":
        return
    if request.resolver_match and (limit := _LIMIT_BY_FORM.get(request.resolver_match.view_name)):
        yield limit, _network_of(request)
    if request.content_type == "multipart/form-data" and (sender := sender_of(request)):
        yield "uploads", str(sender.pk)


def _network_of(request: HttpRequest) -> str:
    """With IPv6, one machine can choose among all the addresses of a /64."""
    address: str = request.META.get("REMOTE_ADDR", "")
    return str(ip_network((address.partition("%")[0], 64), strict=False)) if ":" in address else address
