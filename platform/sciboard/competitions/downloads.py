"""The routes from which teams download a split's files."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Competition, Split
from sciboard.competitions.rules import inputs_are_out, splits_are_behind_terms
from sciboard.competitions.split_files import FILES
from sciboard.jobs.downloads import download_response
from sciboard.web.addresses import absolute_url
from sciboard.web.errors import error_response
from sciboard.web.requests import is_api


def template_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    return _phase_file(request, slug, phase_slug, "template.csv")


def inputs_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    return _phase_file(request, slug, phase_slug, "inputs.json")


def images_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    return _phase_file(request, slug, phase_slug, "images.zip")


def split_file_response(request: HttpRequest, split: Split, name: str, *, stem: str) -> HttpResponseBase:
    """For a split whose inputs are out."""
    if splits_are_behind_terms(request.user, split.track.competition):
        return terms_refusal(request, split.track.competition)
    return download_response(FILES[name].download(split), f"{stem}-{name}", FILES[name].content_type)


def terms_refusal(request: HttpRequest, competition: Competition) -> HttpResponse:
    """No redirect, which a script would follow and save as the file."""
    if not is_api(request):
        return render(request, "competitions/behind_terms.html", {"competition": competition}, status=403)
    page = absolute_url(request, reverse("data", args=[competition.slug]))
    detail = f"This file is behind the competition's terms. Accept them at {page}, and send your token."
    return error_response(request, 403, detail)


def _phase_file(request: HttpRequest, slug: str, phase_slug: str, name: str) -> HttpResponseBase:
    phase = find_phase(request.user, slug, phase_slug)
    if phase.is_archived or not inputs_are_out(request.user, phase.split):
        raise Http404
    return split_file_response(request, phase.split, name, stem=f"{slug}-{phase_slug}")
