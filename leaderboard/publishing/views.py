"""A track's statistics across its splits: the page, and each table and chart as a file."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode

from leaderboard.charts.drawing import PAGE
from leaderboard.charts.files import MEDIA, chart_download
from leaderboard.exports.views import sheet_download
from leaderboard.publishing.bars import bar_chart
from leaderboard.publishing.counts import counts_shown_to, distributions
from leaderboard.publishing.sheets import distribution_sheet, sizes_sheet, track_provenance
from leaderboard.publishing.splits import distinct_splits, found_in, named_splits, with_items
from sciboard.competitions.lookup import find_competition
from sciboard.competitions.models import Split, Track
from sciboard.competitions.rules import can_view_inputs, is_organizer
from sciboard.errors import Declined


def statistics_page(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    track, offered = _track_and_splits(request, slug, pk)
    chosen = _chosen(request, offered)
    counts = [counts_shown_to(request.user, split) for split in chosen]
    provenance, query = track_provenance(track, counts), [("split", split.name) for split in chosen]
    context = {
        "competition": track.competition,
        "track": track,
        "offered": offered,
        "chosen": chosen,
        "query": urlencode(query),
        "sizes": sizes_sheet(provenance, counts),
        "repeated": sum(len(found_in(split, chosen[:at])) for at, split in enumerate(chosen) if at),
        "is_organizer": is_organizer(request.user, track.competition),
        "hidden": [split for split in chosen if not split.gold_is_public],
        "distributions": [
            {
                "chart": bar_chart(one, PAGE),
                "sheet": distribution_sheet(provenance, one),
                "query": urlencode([*query, ("by", one.name)]),
                "lacking": [split.name for split in chosen if split.name not in one.splits],
            }
            for one in distributions(track.benchmark, counts)
        ],
    }
    return render(request, "leaderboard/publishing/statistics.html", context)


def statistics_file(request: HttpRequest, slug: str, pk: int, suffix: str) -> HttpResponse:
    """The sizes, or with `?by=` a breakdown's table or chart."""
    track, offered = _track_and_splits(request, slug, pk)
    counts = [counts_shown_to(request.user, split) for split in _chosen(request, offered)]
    provenance, by = track_provenance(track, counts), request.GET.get("by", "")
    name = f"{slug} {track} {by or 'splits'}"
    if not by:
        return sheet_download(sizes_sheet(provenance, counts), name, suffix)
    distribution = next((one for one in distributions(track.benchmark, counts) if one.name == by), None)
    if distribution is None:
        raise Http404
    if suffix not in MEDIA:
        return sheet_download(distribution_sheet(provenance, distribution), name, suffix)
    return chart_download(bar_chart(distribution, MEDIA[suffix]), name, suffix)


def _track_and_splits(request: HttpRequest, slug: str, pk: int) -> tuple[Track, list[Split]]:
    track = get_object_or_404(find_competition(request.user, slug).tracks, pk=pk)
    if not (splits := [one for one in with_items(track.splits.all()) if can_view_inputs(request.user, one)]):
        raise Http404
    return track, splits


def _chosen(request: HttpRequest, offered: Sequence[Split]) -> list[Split]:
    try:
        return named_splits(offered, request.GET.getlist("split")) or distinct_splits(offered)
    except Declined:
        raise Http404 from None
