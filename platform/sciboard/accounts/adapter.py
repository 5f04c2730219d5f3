import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from sciboard.accounts.models import User
from sciboard.accounts.ownership import drop_claims, owner_of
from sciboard.errors import RateLimited

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Allauth would respond with 200, with an error on the form."""
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            raise RateLimited("wrong passwords for this account", settings.WRONG_PASSWORD_SECONDS) from None

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        email = credentials.get("email", "")
        if owner := owner_of(email):
            drop_claims(email)
        user = super().authenticate(request, **credentials)
        return owner if user == owner else None

    def reauthenticate(self, user: User, password: str) -> bool:
        """Allauth would go by the address that was the main one before staff changed it."""
        return self.authenticate(self.request, email=user.email, password=password) == user

    def set_password(self, user: User, password: str) -> None:
        """Changing, choosing and resetting a password all come here. No script may break by it."""
        super().set_password(user, password)
        if labels := [f"“{token}”" for token in user.tokens.order_by("pk")]:
            messages.warning(
                self.request,
                f"Your API tokens still work: {', '.join(labels)}. "
                "If somebody else may have one, revoke it on your account's page “API tokens”.",
            )

    def clean_email(self, email: str) -> str:
        """Signing up and adding an address call this, and then ask whether the address is taken."""
        drop_claims(email, except_of=self.request.user.pk if self.request else None)
        return email

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        if owner_of(email_address.email) not in (None, email_address.user):
            drop_claims(email_address.email)
            messages.error(request, f"{email_address.email} belongs to another account.")
            return False
        return bool(super().confirm_email(request, email_address))

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        """Allauth would put any other address in the main one's place, confirmed or not."""
        is_main = email_address.email == email_address.user.email
        return not is_main and bool(super().can_delete_email(email_address))


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if not sociallogin.is_existing:
            for address in sociallogin.email_addresses:
                drop_claims(address.email, except_of=request.user.pk)

    def on_authentication_error(
        self, request: HttpRequest, provider: object, exception: Exception | None = None, **details: Any
    ) -> None:
        """Only the operator can correct a wrong secret or address, and allauth tells nobody of it."""
        if cause := exception or request.GET.get("error"):
            logger.warning("Signing in through another service failed: %.500r", cause)
