"""Splitting a split into parts: the choices, their preview, and the button that makes them."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import splitting
from sciboard.competitions.contents import field_names, unconfirmed_count
from sciboard.competitions.models import Competition, Split
from sciboard.errors import Declined
from sciboard.jobs.rules import job_with_key
from sciboard.organizing.forms.splitting import SplittingForm
from sciboard.organizing.views.base import address
from sciboard.organizing.views.data import find_split
from sciboard.organizing.views.following import upload_page
from scoring.datasets.splitting import PAPER_FIELD


def splitting_page(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    source = find_split(competition, pk)
    if not source.gold:
        messages.error(request, f"The split {source} has no items to split.")
        return redirect(address("organize_split", competition, pk))
    if "preview" in request.POST:
        return _make(request, source)
    unconfirmed = unconfirmed_count(source)
    job = job_with_key(request.GET.get("job"), request.user)
    return upload_page(
        request,
        "organizing/splitting.html",
        partial(
            SplittingForm,
            has_papers=PAPER_FIELD in field_names(source),
            has_unconfirmed=bool(unconfirmed),
            is_public=source.gold_is_public,
        ),
        lambda form: splitting.queue_preview(source=source, plan=form.plan, actor=request.user),
        competition=competition,
        source=source,
        unconfirmed=unconfirmed,
        has_preview=job and splitting.is_finished_preview(job, source),
    )


def _make(request: SignedInRequest, source: Split) -> HttpResponse:
    """The choices stay in the address, so that the form has them if this is refused."""
    choices = request.GET.copy()
    choices.pop("job", None)
    try:
        if not (preview := job_with_key(request.POST["preview"], request.user)):
            raise Declined("That preview is no longer here. Preview the parts again.")
        choices["job"] = str(splitting.queue_parts(source=source, preview=preview, actor=request.user).key)
    except Declined as reason:
        messages.error(request, str(reason))
    return redirect(f"{request.path}?{choices.urlencode()}")
