"""The request log, and the way in for health checks and metrics."""

import logging
import time
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponseBase
from django.urls import resolve

logger = logging.getLogger("sciboard.request")

Handler = Callable[[HttpRequest], HttpResponseBase]

_PROBES = {"/healthz", "/metrics"}


def log_requests(get_response: Handler) -> Handler:
    """Never the query or the headers, which may hold keys. Probes that succeed would drown the rest."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.monotonic()
        response = get_response(request)
        if request.path not in _PROBES or response.status_code != 200:
            fields = {
                "client": request.META.get("REMOTE_ADDR"),
                "method": request.method,
                "path": quote(request.path),
                "status": response.status_code,
                "ms": round(1000 * (time.monotonic() - started)),
            }
            logger.info(
                "%(client)s %(method)s %(path)s %(status)d %(ms)d ms", fields, extra={"fields": fields}
            )
        return response

    return middleware


def serve_probes(get_response: Handler) -> Handler:
    """Monitors call over plain HTTP and by an inner host name, so they skip the checks of both."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        handler: Handler = resolve(request.path).func if request.path in _PROBES else get_response
        return handler(request)

    return middleware
