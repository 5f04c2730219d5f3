"""API tokens, which act for their user."""

import hashlib
import secrets

from sciboard.accounts.models import ApiToken, User
from sciboard.text import clean_name


def issue_token(*, user: User, label: str) -> str:
    """The new token. This is the only time that it can be read."""
    token = f"sb_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, label=clean_name(label), digest=_digest(token))
    return token


def user_of_token(token: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
