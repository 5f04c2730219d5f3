from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from sciboard.errors import RateLimited


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Allauth would respond with 200, with an error on the form."""
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            raise RateLimited("wrong passwords for this account", settings.WRONG_PASSWORD_SECONDS) from None
