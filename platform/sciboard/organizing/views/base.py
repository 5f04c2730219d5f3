"""The three shapes of the panel's views: a page, a page with a form, and a button."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect, render
from django.urls import reverse

from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.models import Competition
from sciboard.errors import Declined
from sciboard.web.forms import bind, check_not_stale, errors_shown_on, shown_version
from sciboard.web.requests import next_url

View = Callable[..., HttpResponse]
Row = TypeVar("Row", bound=Model)

_ROWS_ON_A_PAGE = 50


def button(back_to: str) -> Callable[[Callable[..., str]], View]:
    """A POST that returns what it did, in words, and leads back to `?next` or to a route of the panel."""

    def decorate(act: Callable[..., str]) -> View:
        @wraps(act)
        def pressed(request: SignedInRequest, competition: Competition, **keys: object) -> HttpResponse:
            if request.method != "POST":
                return HttpResponseNotAllowed(["POST"])
            try:
                messages.success(request, act(request, competition, **keys))
            except Declined as reason:
                messages.error(request, str(reason))
            return redirect(next_url(request) or address(back_to, competition))

        return pressed

    return decorate


def address(route: str, competition: Competition, *keys: object) -> str:
    return reverse(route, args=[competition.slug, *keys])


def form_page(
    request: SignedInRequest,
    competition: Competition | None,
    form: forms.Form,
    act: Callable[..., object],
    *,
    done: str,
    back: str,
    template: str = "form",
    **context: object,
) -> HttpResponse:
    """Call `act` with a valid form's values, then go to the address that it returns, or else `back`."""
    if form.is_valid():
        with errors_shown_on(form):
            check_not_stale(request, form)
            result = act(**form.cleaned_data)
            messages.success(request, done)
            return redirect(result if isinstance(result, str) else back)
    return show(
        request, competition, template, form=form, shown=shown_version(request, form), back=back, **context
    )


def confirmation(
    request: SignedInRequest, competition: Competition, act: Callable[[], object], **context: Any
) -> HttpResponse:
    """Ask before a step that cannot be taken back."""
    return form_page(request, competition, bind(forms.Form, request), act, is_final=True, **context)


def show(
    request: SignedInRequest, competition: Competition | None, template: str, **context: object
) -> HttpResponse:
    return render(request, f"organizing/{template}.html", {"competition": competition, **context})


def paged(request: SignedInRequest, rows: QuerySet[Row]) -> "Page[Row]":
    return Paginator(rows, _ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
