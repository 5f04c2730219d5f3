"""Every request is read as UTF-8. This is imported before Django is set up."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_BOUNDARY = re.compile(r';\s*boundary=("[^"]*"|[^;]*)', re.IGNORECASE)


def reading_utf8(application: WSGIApplication) -> WSGIApplication:
    """Django decodes with any codec that `Content-Type` names, before any middleware runs.

    Some codecs fail, and others make lone surrogates, which UTF-8 never does.
    """

    def without_charset(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if content_type := environ.get("CONTENT_TYPE"):
            boundary = _BOUNDARY.search(content_type)
            environ["CONTENT_TYPE"] = content_type.partition(";")[0] + (boundary[0] if boundary else "")
        return application(environ, start_response)

    return without_charset
