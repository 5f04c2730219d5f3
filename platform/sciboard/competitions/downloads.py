"""The routes from which teams download a split's files."""

from django.http import Http404, HttpRequest, HttpResponseBase

from sciboard.competitions import split_files
from sciboard.competitions.lookup import find_phase
from sciboard.competitions.models import Split
from sciboard.competitions.rules import can_explore
from sciboard.jobs.downloads import download_response


def template_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    download = split_files.template_download(_released_split(request, slug, phase_slug))
    return download_response(download, f"{slug}-{phase_slug}-template.csv", "text/csv; charset=utf-8")


def inputs_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    download = split_files.inputs_download(_released_split(request, slug, phase_slug))
    return download_response(download, f"{slug}-{phase_slug}-inputs.json", "application/json")


def images_file(request: HttpRequest, slug: str, phase_slug: str) -> HttpResponseBase:
    download = split_files.images_download(_released_split(request, slug, phase_slug))
    return download_response(download, f"{slug}-{phase_slug}-images.zip", "application/zip")


def _released_split(request: HttpRequest, slug: str, phase_slug: str) -> Split:
    phase = find_phase(request.user, slug, phase_slug)
    if not can_explore(request.user, phase):
        raise Http404
    return phase.split
