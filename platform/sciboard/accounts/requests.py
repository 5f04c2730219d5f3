from django.http import HttpRequest

from sciboard.accounts.models import User


class SignedInRequest(HttpRequest):
    """The type of a request that has passed `login_required` or the API's authentication."""

    user: User
