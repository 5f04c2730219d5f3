"""Turning mail off and on: on the account's page, and by the link in a mail."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from sciboard.accounts.requests import SignedInRequest
from sciboard.mail.models import Topic
from sciboard.mail.preferences import set_wanted, subscription_of, wanted_topics
from sciboard.web.errors import error_response
from sciboard.web.forms import bind, check_not_stale, errors_shown_on, shown_version


class PreferencesForm(forms.Form):
    topics = forms.MultipleChoiceField(
        label="Mail me when", choices=Topic, widget=forms.CheckboxSelectMultiple, required=False
    )


@login_required
def preferences_page(request: SignedInRequest) -> HttpResponse:
    form = bind(PreferencesForm, request, initial={"topics": wanted_topics(request.user)})
    if form.is_valid():
        with errors_shown_on(form):
            check_not_stale(request, form)
            for topic in Topic:
                set_wanted(request.user, topic, is_wanted=topic in form.cleaned_data["topics"])
            messages.success(request, "Your choice is saved.")
            return redirect("mail_preferences")
    context = {"form": form, "shown": shown_version(request, form), "sends_mail": settings.SENDS_MAIL}
    return render(request, "mail/preferences.html", context)


# The key is the proof, and a mail program's own button posts here with no cookie (RFC 8058).
@csrf_exempt
@never_cache
def unsubscribe_page(request: HttpRequest, key: str) -> HttpResponse:
    """Opening it changes nothing, as mail filters open every link."""
    if (subscription := subscription_of(key)) is None:
        return error_response(
            request, 404, "This link is incomplete, or its account is gone. Sign in to choose your mail."
        )
    user, topic = subscription
    if request.method == "POST":
        set_wanted(user, topic, is_wanted="resume" in request.POST)
    context = {"address": user.email, "topic": topic, "is_on": topic in wanted_topics(user)}
    return render(request, "mail/unsubscribe.html", context)
