"""Mail that nobody has asked for, and that each person can turn off by topic."""

from collections.abc import Iterable
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from sciboard.accounts.models import User
from sciboard.mail.models import OptOut, Topic
from sciboard.mail.preferences import unsubscribe_path
from sciboard.mail.sending import Letter, send_mail
from sciboard.web.addresses import site_url


class Notification(NamedTuple):
    to: User
    subject: str
    body: str
    reply_to: str = ""


def to_each(people: QuerySet[User], subject: str, body: str, reply_to: str = "") -> list[Notification]:
    return [Notification(user, subject, body, reply_to) for user in people.order_by("email")]


def notify(
    topic: Topic, notifications: Iterable[Notification], *, scope: str, owner: User | None = None
) -> None:
    """It only queues a job, so no mail server can hold up or undo what the mail is about."""
    if not settings.SENDS_MAIL:
        return
    unwilling = set(OptOut.objects.filter(topic=topic).values_list("user", flat=True))
    wanted = (one for one in notifications if one.to.is_active and one.to.pk not in unwilling)
    all_topics = site_url(reverse("mail_preferences"))
    if letters := [_letter(topic, one, all_topics) for one in wanted]:
        send_mail(letters, title=f"Mail: {topic.label}", scope=scope, owner=owner)


def _letter(topic: Topic, notification: Notification, all_topics: str) -> Letter:
    to, subject, body, reply_to = notification
    link = site_url(unsubscribe_path(to, topic))
    footer = f"Turn off this kind of mail: {link}\nChoose which mail you get: {all_topics}"
    return Letter(to.email, subject, f"{body}\n\n-- \n{settings.SITE_NAME}\n{footer}\n", reply_to, link)
