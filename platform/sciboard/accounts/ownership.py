"""Whose an address is.

An account owns its main address and those that it has confirmed. Any other is only a claim, which anybody can
make on anybody's address. Allauth counts claims too, so each of its look-ups is preceded by one of these.
"""

from allauth.account.models import EmailAddress

from sciboard.accounts.models import User


def owner_of(email: str) -> User | None:
    """Whoever has confirmed it, or else has it as their main address."""
    address = email.lower()
    confirmed = EmailAddress.objects.filter(email=address, verified=True).values("user")
    return User.objects.filter(pk__in=confirmed).first() or User.objects.filter(email=address).first()


def drop_claims(email: str, *, except_of: int | None = None) -> None:
    """Remove it wherever it is an unconfirmed extra address. That also ends the links to confirm it."""
    address = email.lower()
    claims = EmailAddress.objects.filter(email=address, verified=False).exclude(user__email__iexact=address)
    (claims.exclude(user=except_of) if except_of else claims).delete()
