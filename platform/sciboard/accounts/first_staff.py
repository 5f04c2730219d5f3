"""The link that creates a site's first staff account."""

from datetime import timedelta

from allauth.account.forms import SignupForm
from django.contrib import messages
from django.contrib.auth import login
from django.core import signing
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from sciboard.accounts.models import User

_SALT = "sciboard.first-staff"
_LIFETIME = timedelta(days=2)


def first_staff_path() -> str | None:
    """None once the site has staff, which is also what ends the links printed earlier."""
    if _has_staff():
        return None
    return reverse("first_staff", args=[signing.dumps("staff", salt=_SALT)])


@transaction.atomic
def create_first_staff(request: HttpRequest, key: str) -> HttpResponse:
    if _has_staff() or not _is_genuine(key):
        raise Http404
    form = SignupForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/first_staff.html", {"form": form})
    email = form.cleaned_data["email"]
    if User.objects.filter(email=email).exists():
        form.add_error("email", "This address already has an account. Use another one.")
        return render(request, "accounts/first_staff.html", {"form": form})
    login(request, User.objects.create_superuser(email, form.cleaned_data["password1"]))
    messages.success(
        request, "Your staff account is ready. Under Users, grant the right to create competitions."
    )
    return redirect("admin:index")


def _has_staff() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def _is_genuine(key: str) -> bool:
    try:
        signing.loads(key, salt=_SALT, max_age=_LIFETIME)
    except signing.BadSignature:
        return False
    return True
