"""Whose uploads are whose, also after their account is gone or has given up an address."""

from collections.abc import Iterable

from django.db.models import Q

from sciboard.accounts.models import User
from sciboard.accounts.users import address_digests
from sciboard.submissions.models import Submission, UploaderMark


def uploaded_by(user: User) -> Q:
    """Selects the runs from this account, and from any earlier one with one of its addresses."""
    marks = UploaderMark.objects.filter(address_digest__in=address_digests(user))
    return Q(uploaded_by=user) | Q(pk__in=marks.values("submission"))


def mark_uploader(user: User, submissions: Iterable[Submission]) -> None:
    digests = address_digests(user)
    marks = (UploaderMark(submission=one, address_digest=digest) for one in submissions for digest in digests)
    UploaderMark.objects.bulk_create(marks, ignore_conflicts=True)


def mark_before_deletion(user: User) -> None:
    """For addresses that were confirmed after an upload, and for runs that are older than marks."""
    mark_uploader(user, Submission.objects.filter(uploaded_by=user).exclude(charge=Submission.Charge.FREE))
