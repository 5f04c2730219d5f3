from allauth.account.forms import ReauthenticateForm
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from sciboard.account_deletion.deleting import delete_account, obstacles_to_deletion
from sciboard.accounts.models import User
from sciboard.accounts.requests import SignedInRequest
from sciboard.competitions.rules import can_view_competition
from sciboard.web.forms import errors_shown_on


class AddressForm(forms.Form):
    """Confirms for an account that has no password."""

    address = forms.CharField(label="Type your address to confirm")

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data)
        self.own_address = user.email

    def clean_address(self) -> str:
        if self.cleaned_data["address"].lower() != self.own_address.lower():
            raise forms.ValidationError(f"This account's address is {self.own_address}.")
        return self.own_address


@login_required
def deletion_page(request: SignedInRequest) -> HttpResponse:
    confirmation = ReauthenticateForm if request.user.has_usable_password() else AddressForm
    form = confirmation(request.POST or None, user=request.user)
    if form.is_valid():
        with errors_shown_on(form):
            delete_account(user=request.user)
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    memberships = request.user.memberships.select_related("team", "competition")
    context = {
        "form": form,
        "obstacles": obstacles_to_deletion(request.user),
        "memberships": [one for one in memberships if can_view_competition(request.user, one.competition)],
    }
    return render(request, "accounts/deletion.html", context)
