from allauth.account.views import EmailView
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from sciboard.accounts.requests import SignedInRequest
from sciboard.accounts.tokens import issue_token_once
from sciboard.accounts.users import confirmed_addresses
from sciboard.text import NAME_LENGTH
from sciboard.web.forms import errors_shown_on


class TokenForm(forms.Form):
    label = forms.CharField(
        label="Name of the new token",
        max_length=NAME_LENGTH,
        help_text="Where you will use it, such as “laptop”.",
    )


class AddressesView(EmailView):  # type: ignore[misc]
    def post(self, request: SignedInRequest) -> HttpResponse:
        """Allauth lets an account with no confirmed address make any address its main one."""
        chosen = request.POST.get("email", "").lower()
        if "action_primary" in request.POST and chosen not in confirmed_addresses(request.user):
            messages.error(request, "Confirm the address before you make it the main one.")
            return redirect("account_email")
        response: HttpResponse = super().post(request)
        return response


@never_cache
@login_required
def tokens_page(request: SignedInRequest) -> HttpResponse:
    form, new_token = TokenForm(request.POST or None), None
    if form.is_valid():
        with errors_shown_on(form):
            # Shown without a redirect, so that it is never put in a cookie or the session.
            new_token = issue_token_once(user=request.user, label=form.cleaned_data["label"])
            form = TokenForm()
    context = {"form": form, "new_token": new_token, "tokens": request.user.tokens.order_by("pk")}
    return render(request, "accounts/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("tokens")
