"""Who a request is from, and whether it came over HTTPS. Only a trusted proxy's word counts."""

import logging
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from sciboard.operations.middleware import Handler

logger = logging.getLogger(__name__)

_Address = IPv4Address | IPv6Address


def behind_proxy(get_response: Handler) -> Handler:
    """Corrects `REMOTE_ADDR` and the scheme, so that nothing further in need know of proxies."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        peer = _address(request.META.get("REMOTE_ADDR", ""))
        said_scheme = request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip().lower()
        if peer and _is_trusted(peer):
            request.META["REMOTE_ADDR"] = str(_client(peer, request.headers.get("X-Forwarded-For", "")))
            # A proxy that is silent on this would otherwise be sent round in redirects.
            is_secure = said_scheme == "https" if said_scheme else settings.SECURE_SSL_REDIRECT
            request.META["wsgi.url_scheme"] = "https" if is_secure else "http"
        elif said_scheme:
            request.META["wsgi.url_scheme"] = "http"
            _warn_once(peer)
        return get_response(request)

    return middleware


def _client(peer: _Address, forwarded_for: str) -> _Address:
    """Each proxy adds its caller at the end. What stands before the first stranger is the stranger's word."""
    for entry in reversed(forwarded_for.split(",")):
        caller = _address(entry)
        if not (caller and _is_trusted(peer)):
            break
        peer = caller
    return peer


def _address(text: str) -> _Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_trusted(address: _Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


@lru_cache
def _warn_once(peer: _Address | None) -> None:
    logger.warning("%s acts as a proxy. If it is yours, add it to SCIBOARD_TRUSTED_PROXIES.", peer)
