"""Accounts that somebody else makes or fixes for a person, and their addresses."""

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, validate_email
from django.urls import reverse
from django.utils.crypto import salted_hmac

from sciboard.accounts.models import User
from sciboard.accounts.ownership import drop_claims, owner_of
from sciboard.errors import Declined

#: What an `EmailField` holds. Django's own check lets longer ones pass.
_ADDRESS_LENGTH = 254


def clean_address(email: str) -> str:
    address = email.strip().lower()
    try:
        validate_email(address)
        MaxLengthValidator(_ADDRESS_LENGTH)(address)
    except ValidationError:
        raise Declined(f"{email!r} is not an email address.") from None
    return address


def user_with_email(email: str) -> User:
    """The account of this address. A new one has no password yet."""
    address = clean_address(email)
    if owner := owner_of(address):
        return owner
    drop_claims(address)
    return User.objects.create_user(address)


def addresses_of(user: User) -> set[str]:
    return {user.email, *EmailAddress.objects.filter(user=user).values_list("email", flat=True)}


def confirmed_addresses(user: User) -> set[str]:
    return set(EmailAddress.objects.filter(user=user, verified=True).values_list("email", flat=True))


def owned_addresses(user: User) -> set[str]:
    """Not the unconfirmed extra ones, as anybody can add somebody else's."""
    return {user.email, *confirmed_addresses(user)}


def address_digests(user: User) -> set[str]:
    """They recognize an address without holding it. Even to test a guess takes the site's secret key."""
    return {
        salted_hmac("sciboard.address", address.lower(), algorithm="sha256").hexdigest()
        for address in owned_addresses(user)
    }


def vouch_for(user: User) -> bool:
    """Confirm the main address without mail. False if another account has confirmed it."""
    address, _ = EmailAddress.objects.get_or_create(user=user, email=user.email.lower())
    return bool(address.set_verified())


def set_password_path(user: User) -> str:
    """A link that works once, and lets its holder choose the user's password."""
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user_pk_to_url_str(user), "key": key})
