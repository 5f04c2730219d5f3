"""The Data page, and the downloads that it offers."""

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.downloads import split_file_response, terms_refusal
from sciboard.competitions.lookup import find_competition, with_access_facts
from sciboard.competitions.rules import can_explore, inputs_are_out, splits_are_behind_terms
from sciboard.competitions.split_files import FILES
from sciboard.config.storage import open_stored
from sciboard.data_releases.listing import listed_splits, listing_shown_to
from sciboard.data_releases.rules import attachment_is_behind_terms, attachment_is_out
from sciboard.teams.terms import accept_terms, version_to_accept
from sciboard.web.notices import outcome_shown


@never_cache
def data_page(request: HttpRequest, slug: str) -> HttpResponse:
    viewer, competition = request.user, find_competition(request.user, slug)
    attachments = [
        (one, attachment_is_out(viewer, one), attachment_is_behind_terms(viewer, one))
        for one in competition.attachments.prefetch_related("competition__organizers")
    ]
    splits = listing_shown_to(viewer, competition)
    splits_are_locked = splits_are_behind_terms(viewer, competition)
    context = {
        "competition": competition,
        "splits": splits,
        "has_tracks": len({one.split.track_id for one in splits}) > 1,
        "splits_are_locked": splits_are_locked,
        "attachments": attachments,
        "asks_for_terms": splits_are_locked or any(is_locked for *_, is_locked in attachments),
        "terms_version": viewer.is_authenticated and version_to_accept(viewer, competition),
        "explorable": [
            one for one in with_access_facts(competition.phases.all()) if can_explore(viewer, one)
        ],
    }
    return render(request, "data_releases/page.html", context)


@require_POST
@login_required
def accept(request: SignedInRequest, slug: str) -> HttpResponse:
    """It takes no team, since people look at the data before they decide to take part."""
    competition = find_competition(request.user, slug)
    with outcome_shown(request, "You have accepted the terms."):
        accept_terms(competition=competition, user=request.user, version=request.POST.get("terms", ""))
    return redirect("data", slug)


def split_file(request: HttpRequest, slug: str, pk: int, file_name: str) -> HttpResponseBase:
    split = next((one for one in listed_splits(find_competition(request.user, slug)) if one.pk == pk), None)
    if split is None or file_name not in FILES or not inputs_are_out(request.user, split):
        raise Http404
    return split_file_response(request, split, file_name, stem=f"{slug}-{split.track}-{split}")


def attachment_file(request: HttpRequest, slug: str, name: str) -> HttpResponseBase:
    attachment = get_object_or_404(find_competition(request.user, slug).attachments, name=name)
    if not attachment_is_out(request.user, attachment):
        raise Http404
    if attachment_is_behind_terms(request.user, attachment):
        return terms_refusal(request, attachment.competition)
    # Never as its own type: a browser would run an HTML or SVG file as a page of this site.
    return FileResponse(
        open_stored(attachment.file),
        as_attachment=True,
        filename=attachment.name,
        content_type="application/octet-stream",
        headers={"Cache-Control": "private, no-cache"},
    )
