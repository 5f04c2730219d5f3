"""How the API learns who is asking."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.security import HttpBearer

from sciboard.accounts.models import User
from sciboard.accounts.tokens import user_of_token


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = user_of_token(token.strip())
        request.user = user or AnonymousUser()
        return user


def _without_token(request: HttpRequest) -> bool:
    """A wrong token is refused and not taken for a visitor, or its owner would be shown too little."""
    return "Authorization" not in request.headers


signed_in = TokenAuth()
anyone = [signed_in, _without_token]
