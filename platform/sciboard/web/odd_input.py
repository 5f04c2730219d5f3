"""Characters and numbers that a database cannot hold, handled once for every view."""

import logging

from django.db import DataError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.deprecation import MiddlewareMixin

from sciboard.web.errors import error_response

logger = logging.getLogger(__name__)


class OddInputMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        request.path_info = _without_nul(request.path_info)
        request.COOKIES = {name: _without_nul(value) for name, value in request.COOKIES.items()}
        replace_nul_in(request.GET)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        # SQLite's driver raises the first, and PostgreSQL's the second.
        if not isinstance(error, OverflowError | DataError):
            return None
        logger.warning("A value did not fit the database", exc_info=error)
        return error_response(request, 400, "A number or text in the request is more than the site can hold.")


def replace_nul_in(fields: QueryDict) -> None:
    for _, values in fields.lists():
        values[:] = map(_without_nul, values)


def _without_nul(text: str) -> str:
    """NUL gets the mark that bytes get which are not UTF-8."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")
