"""What the public Data page offers: which splits and when, attached files, and the terms before them."""

from functools import partial
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.data_releases import editing, listing
from sciboard.data_releases.models import Attachment
from sciboard.organizing.forms.data_page import AttachmentForm, ReleaseForm
from sciboard.organizing.views.base import address, button, confirmation, form_page, show
from sciboard.web.forms import bind


def overview(request: SignedInRequest, competition: Competition) -> HttpResponse:
    splits = listing.splits_with_items(competition)
    rows = [
        (one, listing.is_listed(one), listing.exposed_by(one, splits), listing.release_time(one))
        for one in splits
    ]
    return show(request, competition, "data_page", splits=rows)


@button("organize_data_page")
def require_terms(request: SignedInRequest, competition: Competition) -> str:
    is_required = "require" in request.POST
    editing.require_terms(competition=competition, is_required=is_required, actor=request.user)
    return "The splits are behind the terms." if is_required else "The splits are open without the terms."


def release(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    split = next((one for one in listing.splits_with_items(competition) if one.pk == pk), None)
    if split is None:
        raise Http404
    released_at = split.release.released_at if hasattr(split, "release") else None
    initial = {"is_listed": listing.is_listed(split), "released_at": released_at}
    parts = ", ".join(map(str, split.parts.all()))
    return form_page(
        request,
        competition,
        bind(ReleaseForm, request, zone="UTC", initial=initial),
        partial(editing.set_release, split=split, actor=request.user),
        heading=f"{split} on the Data page",
        intro=parts
        and f"Listing it gives out the inputs of all its parts, even before their phases: {parts}.",
        submit="Save",
        done=f"The release of {split} is saved.",
        back=address("organize_data_page", competition),
    )


def edit_file(request: SignedInRequest, competition: Competition, pk: int | None = None) -> HttpResponse:
    attachment = Attachment(competition=competition) if pk is None else _find(competition, pk)

    def save(content: Any, **fields: object) -> None:
        if fields["needs_terms"]:
            editing.check_has_terms(competition)
        name = content.name if content else ""
        editing.save_attachment(
            attachment=attachment, content=content, name=name, actor=request.user, **fields
        )

    return form_page(
        request,
        competition,
        bind(AttachmentForm, request, is_new=pk is None, initial=forms.model_to_dict(attachment)),
        save,
        heading="Attach a file" if pk is None else f"Edit {attachment}",
        intro="It is given out as it is, so make sure that it holds no hidden gold.",
        submit="Save",
        done="The file is saved.",
        back=address("organize_data_page", competition),
    )


def remove_file(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    attachment = _find(competition, pk)
    return confirmation(
        request,
        competition,
        partial(editing.remove_attachment, attachment=attachment, actor=request.user),
        heading=f"Remove {attachment}",
        intro="The file is deleted, and links to it stop working.",
        submit="Remove the file",
        done=f"{attachment} is removed.",
        back=address("organize_data_page", competition),
    )


def _find(competition: Competition, pk: int) -> Attachment:
    return get_object_or_404(competition.attachments, pk=pk)
