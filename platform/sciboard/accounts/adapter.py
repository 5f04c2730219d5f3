import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from sciboard.errors import RateLimited

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Allauth would answer 200, with an error on the form."""
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            raise RateLimited("wrong passwords for this account", settings.WRONG_PASSWORD_SECONDS) from None

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Say whether the message really went. A mail server that is down must not break a sign-up."""
        if not settings.SENDS_MAIL:
            messages.warning(self.request, "This site sends no mail. Ask its staff for help.")
            return
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("The mail server failed: %s", error)
            messages.warning(
                self.request, f"The message to {email} could not be sent. Ask for it again later."
            )
        else:
            messages.info(self.request, f"We have sent a link to {email}.")
