"""What organizers take away for a data set paper: the public parts, and a human study's scores by person."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from leaderboard.exports.people_sheet import people_sheet
from leaderboard.exports.views import sheet_download
from leaderboard.publishing.folder import dataset_download
from leaderboard.publishing.public_parts import public_parts
from leaderboard.publishing.splits import is_source, with_items
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.competitions.rules import is_released
from sciboard.errors import Declined
from sciboard.organizing.views.following import order_download
from sciboard.web.addresses import absolute_url


def publishing_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    track = get_object_or_404(competition.tracks, pk=pk)
    if request.method == "POST":
        try:
            if not (names := request.POST.getlist("split")):
                raise Declined("Choose at least one split.")
            address = absolute_url(request, competition.get_absolute_url())
            return order_download(request, dataset_download(track, names, address))
        except Declined as reason:
            messages.error(request, str(reason))
            return redirect(request.path)
    splits = with_items(track.splits.all())
    released = [split.name for split in splits if is_released(split)]
    parts = {part.split: part for part in public_parts(track, released)} if released else {}
    lines = [(split, parts.get(split), is_source(split, splits)) for split in splits]
    context = {"competition": competition, "track": track, "lines": lines, "has_public_parts": bool(parts)}
    return render(request, "leaderboard/publishing/export.html", context)


def people_file(request: SignedInRequest, competition: Competition, pk: int, suffix: str) -> HttpResponse:
    row = get_object_or_404(competition.studies, pk=pk).standing_row
    return sheet_download(people_sheet(row) if row else None, f"{competition.slug} study {pk} people", suffix)
