"""How the API learns who is asking."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.security import HttpBearer

from sciboard.accounts.models import User
from sciboard.accounts.tokens import user_of_token
from sciboard.web.requests import is_api

_OWNER = "sciboard.token_owner"


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        # Middleware asks before the route does.
        if _OWNER not in request.META:
            request.META[_OWNER] = user_of_token(token.strip())
        user: User | None = request.META[_OWNER]
        request.user = user or AnonymousUser()
        return user


def _without_token(request: HttpRequest) -> bool:
    """A wrong token is refused and not taken for a visitor, or its owner would be shown too little."""
    return "Authorization" not in request.headers


signed_in = TokenAuth()
anyone = [signed_in, _without_token]
#: For the `openapi_extra` of a route open to `anyone`, which would be described as needing a token.
TOKEN_IS_OPTIONAL: dict[str, object] = {"security": [{}]}


def sender_of(request: HttpRequest) -> User | None:
    """The token's owner in the API, and whoever is signed in elsewhere."""
    sender = signed_in(request) if is_api(request) else request.user
    return sender if isinstance(sender, User) else None
