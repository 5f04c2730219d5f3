"""What organizers write, as everybody reads it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import get_conditional_response

from sciboard.competitions.lookup import find_competition
from sciboard.config.storage import load_bytes


def terms(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "competitions/terms.html", {"competition": find_competition(request.user, slug)})


def page(request: HttpRequest, slug: str, page_slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    shown = get_object_or_404(competition.pages, slug=page_slug)
    return render(request, "competitions/page.html", {"competition": competition, "page": shown})


def picture(request: HttpRequest, slug: str, picture_name: str) -> HttpResponse:
    shown = get_object_or_404(find_competition(request.user, slug).pictures, name=picture_name)
    tag = f'"{shown.file.rpartition("/")[2]}"'
    response = get_conditional_response(request, etag=tag) or HttpResponse(
        load_bytes(shown.file), content_type=shown.content_type
    )
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response


def announcements(request: HttpRequest, slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    return render(request, "competitions/announcements.html", {"competition": competition})
