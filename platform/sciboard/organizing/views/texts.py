"""The front page, the terms, further pages and announcements."""

from functools import partial
from typing import cast

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions import running, writing
from sciboard.competitions.models import Announcement, Competition, Page
from sciboard.notifications.announcements import announce
from sciboard.organizing.forms.competition import (
    AnnouncementForm,
    DescriptionForm,
    MailedAnnouncementForm,
    PageForm,
)
from sciboard.organizing.views.base import (
    address,
    confirmation,
    form_page,
    show,
)
from sciboard.web.forms import bind

Text = type[Page | Announcement]


def text_list(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return show(request, competition, "texts")


def description(request: SignedInRequest, competition: Competition) -> HttpResponse:
    return form_page(
        request,
        competition,
        bind(DescriptionForm, request, initial=forms.model_to_dict(competition)),
        partial(running.update_competition, competition=competition, actor=request.user),
        heading="Front page and terms",
        submit="Save",
        done="The front page and the terms are saved.",
        back=address("organize_texts", competition),
    )


def edit_text(
    request: SignedInRequest, competition: Competition, model: Text, pk: int | None = None
) -> HttpResponse:
    text = model(competition=competition) if pk is None else _find(competition, model, pk)
    form_class: type[forms.Form] = PageForm
    save = partial(writing.save_text, text=text)
    if isinstance(text, Announcement):
        can_mail = settings.SENDS_MAIL and not competition.is_draft
        form_class = MailedAnnouncementForm if can_mail else AnnouncementForm
        save = partial(announce, text=text)
    form = bind(form_class, request, initial=forms.model_to_dict(text) | {"is_mailed": pk is None})
    noun = model._meta.verbose_name
    return form_page(
        request,
        competition,
        form,
        partial(save, actor=request.user),
        heading=f"New {noun}" if pk is None else f"Edit the {noun}",
        submit="Save",
        done=f"The {noun} is saved.",
        back=address("organize_texts", competition),
    )


def remove_text(request: SignedInRequest, competition: Competition, model: Text, pk: int) -> HttpResponse:
    text = _find(competition, model, pk)
    return confirmation(
        request,
        competition,
        partial(writing.remove_text, text=text, actor=request.user),
        heading=f"Remove “{text}”",
        intro="Its text stays in the audit log.",
        submit="Remove",
        done=f"“{text}” is removed.",
        back=address("organize_texts", competition),
    )


def _find(competition: Competition, model: Text, pk: int) -> Page | Announcement:
    return cast(Page | Announcement, get_object_or_404(model, pk=pk, competition=competition))
