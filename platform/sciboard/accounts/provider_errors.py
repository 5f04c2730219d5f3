"""Signing in through a service that cannot be reached."""

from allauth.socialaccount.helpers import render_authentication_error
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin


class UnreachableProviderMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Allauth handles every failed request to an OpenID provider but that for its configuration."""
        route = request.resolver_match.view_name if request.resolver_match else ""
        # The errors of `requests` are OSErrors.
        if not (route.startswith("openid_connect_") and isinstance(error, OSError)):
            return None
        response: HttpResponse = render_authentication_error(request, None, exception=error)
        return response
