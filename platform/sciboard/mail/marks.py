"""What the site has told or has yet to tell, so that it is told once, however many sweepers run."""

from datetime import timedelta

from django.utils import timezone

from sciboard.mail.models import Mark

#: The kind of mark that holds the id of a phase whose reveal is yet to be told.
AWAITED_REVEAL = "awaited reveal"


def put_mark(kind: str, name: object, lifetime: timedelta | None = None) -> bool:
    """False if it was there already."""
    expires_at = timezone.now() + lifetime if lifetime else None
    return Mark.objects.get_or_create(kind=kind, name=str(name), defaults={"expires_at": expires_at})[1]


def take_mark(kind: str, name: object) -> bool:
    """False if it was gone already."""
    return bool(Mark.objects.filter(kind=kind, name=str(name)).delete()[0])


def marked(kind: str) -> set[str]:
    return set(Mark.objects.filter(kind=kind).values_list("name", flat=True))


def delete_expired_marks() -> None:
    if (expired := Mark.objects.filter(expires_at__lte=timezone.now())).exists():
        expired.delete()
