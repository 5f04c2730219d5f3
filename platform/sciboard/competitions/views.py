"""What organizers write, as everybody reads it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sciboard.competitions.lookup import find_competition


def terms(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "competitions/terms.html", {"competition": find_competition(request.user, slug)})


def page(request: HttpRequest, slug: str, page_slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    shown = get_object_or_404(competition.pages, slug=page_slug)
    return render(request, "competitions/page.html", {"competition": competition, "page": shown})


def announcements(request: HttpRequest, slug: str) -> HttpResponse:
    competition = find_competition(request.user, slug)
    return render(request, "competitions/announcements.html", {"competition": competition})
