"""Accounts that somebody else makes for a person."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.errors import Declined


def user_with_email(email: str) -> User:
    """The account of this address. A new one has no password yet."""
    address = email.strip().lower()
    try:
        validate_email(address)
    except ValidationError:
        raise Declined(f"{email!r} is not an email address.") from None
    return User.objects.filter(email=address).first() or User.objects.create_user(address)


def set_password_path(user: User) -> str:
    """A link that works once, and lets its holder choose the user's password."""
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})
