"""Queueing mail."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from sciboard.accounts.models import User
from sciboard.errors import Declined
from sciboard.jobs.models import Job, Priority
from sciboard.jobs.queueing import delete_jobs, enqueue
from sciboard.mail.jobs import deliver
from sciboard.mail.models import Message
from sciboard.text import single_line


class Letter(NamedTuple):
    to: str
    subject: str
    body: str
    reply_to: str = ""


@transaction.atomic
def send_mail(letters: Sequence[Letter], *, title: str, scope: str, owner: User | None) -> Job:
    """One message each, so that nobody learns the others' addresses."""
    if not settings.SENDS_MAIL:
        raise Declined("This site has no mail server.")
    job = deliver.job(single_line(title), scope, total=len(letters))
    job.priority = Priority.HIGH if len(letters) == 1 else Priority.NORMAL
    enqueue(job, owner=owner)
    messages = (
        Message(job=job, to=one.to, subject=single_line(one.subject), body=one.body, reply_to=one.reply_to)
        for one in letters
    )
    Message.objects.bulk_create(messages, batch_size=500)
    return job


def forget_addresses(addresses: Collection[str]) -> None:
    """Drop the mail to and from them, and the outcomes that name them."""
    for address in addresses:
        naming = Q(title__icontains=address) | Q(error__icontains=address)
        delete_jobs(Job.objects.finished().filter(naming, kind=deliver.name))
        Job.objects.filter(naming, kind=deliver.name).update(title="Mail", error="")
    Message.objects.filter(Q(to__in=addresses) | Q(reply_to__in=addresses)).delete()
