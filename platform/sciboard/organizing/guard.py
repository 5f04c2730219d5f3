"""The one guard of the organizers' routes."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, URLResolver
from django.views.decorators.cache import never_cache

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import is_organizer

Route = URLPattern | URLResolver
_View = Callable[..., HttpResponseBase]


def guarded(routes: Iterable[Route]) -> list[Route]:
    """The routes for signed-in people only, and never cached.

    One with a `slug` exists only for that competition's organizers. Its view gets the competition instead.
    """
    return [
        URLResolver(route.pattern, guarded(route.url_patterns), route.default_kwargs)
        if isinstance(route, URLResolver)
        else URLPattern(route.pattern, _guard(route.callback), route.default_args, route.name)
        for route in routes
    ]


def _guard(view: _View) -> _View:
    @wraps(view)
    def checked(request: SignedInRequest, slug: str = "", **keys: Any) -> HttpResponseBase:
        if slug:
            keys["competition"] = get_object_or_404(Competition, slug=slug)
            if not is_organizer(request.user, keys["competition"]):
                raise Http404
        return view(request, **keys)

    return never_cache(login_required(checked))
