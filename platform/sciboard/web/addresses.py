from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    """An address to copy or to mail. Behind a proxy, only `SCIBOARD_URL` knows the scheme and port."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def site_url(path: str) -> str:
    """The same, where there is no request."""
    return (settings.SITE_URL or settings.SERVED_AT) + path
