"""Who sees the competition, who may enter it, and who runs it."""

from functools import partial

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import running
from sciboard.competitions.models import Competition
from sciboard.organizing.forms.competition import (
    AccessForm,
    OrganizerForm,
)
from sciboard.organizing.views.base import (
    address,
    confirmation,
    form_page,
)
from sciboard.web.forms import bind


def access(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return form_page(
        request,
        competition,
        bind(AccessForm, request, initial=forms.model_to_dict(competition)),
        partial(running.update_competition, competition=competition, actor=request.user),
        template="access",
        sends_mail=settings.SENDS_MAIL,
        heading="Publishing and registration",
        submit="Save",
        done="The settings are saved.",
        back=address("organize", competition),
    )


def add_organizer(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return form_page(
        request,
        competition,
        bind(OrganizerForm, request),
        partial(running.add_organizer, competition=competition, actor=request.user),
        heading="Add a co-organizer",
        submit="Add",
        done="The organizer is added.",
        back=address("organize_settings", competition),
    )


def remove_organizer(request: SignedInRequest, competition: Competition, pk: int) -> HttpResponse:
    user = get_object_or_404(competition.organizers, pk=pk)

    def remove() -> str | None:
        running.remove_organizer(competition=competition, user=user, actor=request.user)
        return reverse("organize_home") if user == request.user else None

    return confirmation(
        request,
        competition,
        remove,
        heading=f"Remove the organizer {user}",
        intro="They lose this panel, and with it the gold and the hidden scores.",
        submit="Remove the organizer",
        done=f"{user} is no longer an organizer.",
        back=address("organize_settings", competition),
    )


def remove_draft(request: SignedInRequest, competition: Competition) -> HttpResponse:
    def remove() -> str:
        running.remove_draft(competition=competition)
        return reverse("organize_home")

    return confirmation(
        request,
        competition,
        remove,
        heading="Remove this draft",
        intro="Its data, phases, pages, teams and audit log are deleted.",
        submit="Remove the draft",
        done=f"The draft “{competition}” is removed.",
        back=address("organize_settings", competition),
    )
