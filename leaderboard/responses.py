"""Responses that are cached for all visitors, and that a browser revalidates before each reuse."""

from collections.abc import Callable, Hashable
from datetime import timedelta

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import get_conditional_response, set_response_etag

from leaderboard.cache import VersionedCache
from leaderboard.viewing import NoSuchView
from sciboard.competitions.models import Phase
from sciboard.web.errors import error_response

_CACHED_BYTES = 8 * 2**20
#: Allows for the headers, and for the address that is its key.
_BYTES_BESIDES_CONTENT = 8192

_responses = VersionedCache[HttpResponse](
    _CACHED_BYTES, lambda response: len(response.content) + _BYTES_BESIDES_CONTENT
)


def version_of(phase: Phase) -> Hashable:
    """Changes with all that a page shows of the phase, whether somebody changed it or only time passed."""
    now = timezone.now()
    minutes_to_go = tuple(
        (moment - now) // timedelta(minutes=1)
        for moment in (phase.opens_at, phase.closes_at)
        if moment and moment > now
    )
    # The navigation around it changes when another phase opens.
    minute = now.replace(second=0, microsecond=0)
    return phase.competition.revision, phase.state, phase.is_revealed, minutes_to_go, minute


def cached_response(
    request: HttpRequest,
    version: Hashable,
    make: Callable[[], HttpResponse],
    refuse: Callable[[HttpRequest, int, str], HttpResponse] = error_response,
) -> HttpResponse:
    """The response of `make` with an ETag, or 304. Check the viewer's access before calling it."""
    try:
        if request.user.is_authenticated or get_messages(request):
            response = _tagged(make())
        else:
            cached = _responses.get(request.build_absolute_uri(), version, lambda: _tagged(make()))
            # Middleware writes to a response, so each request needs its own.
            response = HttpResponse(cached.content, headers=cached.headers)
    except NoSuchView as reason:
        return refuse(request, 404, str(reason))
    return get_conditional_response(request, etag=response["ETag"], response=response) or response


def _tagged(response: HttpResponse) -> HttpResponse:
    response["Cache-Control"] = "private, no-cache"
    set_response_etag(response)
    return response
