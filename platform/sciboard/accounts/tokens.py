"""API tokens, which act for their user."""

import hashlib
import secrets

from django.db import transaction

from sciboard.accounts.models import ApiToken, User
from sciboard.errors import Declined
from sciboard.text import clean_name


def issue_token(*, user: User, label: str) -> str:
    """The new token. This is the only time that it can be read."""
    token = f"sb_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, label=clean_name(label), digest=_digest(token))
    return token


@transaction.atomic
def issue_token_once(*, user: User, label: str) -> str:
    """For a form, which a reload or a double click sends again."""
    label = clean_name(label)
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if user.tokens.filter(label=label).exists():
        raise Declined(
            f"You have a token named “{label}” already, so no other was made. "
            "If you have lost it, revoke it first. For a further one, choose another name."
        )
    return issue_token(user=user, label=label)


def user_of_token(token: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
