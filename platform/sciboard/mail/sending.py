"""Queueing mail."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from sciboard.accounts.models import User
from sciboard.errors import Declined
from sciboard.jobs.models import Job, Priority
from sciboard.jobs.queueing import enqueue
from sciboard.mail.jobs import deliver
from sciboard.mail.models import Message
from sciboard.text import single_line

_GONE = "a deleted account"


class Letter(NamedTuple):
    to: str
    subject: str
    body: str
    reply_to: str = ""
    unsubscribe_url: str = ""


@transaction.atomic
def send_mail(letters: Sequence[Letter], *, title: str, scope: str, owner: User | None) -> Job:
    """One message each, so that nobody learns the others' addresses."""
    if not settings.SENDS_MAIL:
        raise Declined("This site has no mail server.")
    job = deliver.job(single_line(title), scope, total=len(letters))
    job.priority = Priority.HIGH if len(letters) == 1 else Priority.NORMAL
    enqueue(job, owner=owner)
    messages = (Message(job=job, **one._asdict() | {"subject": single_line(one.subject)}) for one in letters)
    Message.objects.bulk_create(messages, batch_size=500)
    return job


def forget_addresses(addresses: Collection[str]) -> None:
    """Drop the mail to and from them, and erase them from the outcomes that name them."""
    for address in addresses:
        whole = re.compile(rf"(?<![\w.+'-]){re.escape(address)}(?![\w-]|\.\w)", re.IGNORECASE)
        mail = Job.objects.filter(kind=deliver.name)
        for job in mail.filter(Q(title__icontains=address) | Q(error__icontains=address)):
            title, error, cause = (whole.sub(_GONE, text) for text in (job.title, job.error, job.cause))
            mail.filter(pk=job.pk).update(title=title[:200], error=error, cause=cause)
        Message.objects.filter(Q(to__iexact=address) | Q(reply_to__iexact=address)).delete()
